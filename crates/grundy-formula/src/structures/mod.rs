use grundy_core::{Budget, Stop};

use crate::fit::Shortlist;
use crate::{Depth, Samples};

pub(crate) fn search(_: Samples, _: Depth, _: &Budget, _: &mut Shortlist) -> Result<(), Stop> {
    Ok(())
}
