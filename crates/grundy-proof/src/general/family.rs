//! The positions that a general theorem is about.

use grundy_rules::{Datum, Position};
use num_traits::ToPrimitive;

use crate::Region;
use crate::description::{Layout, ListArgument, Order};

/// An integer beside a tuple that stays this small is a kind of state, such as whose turn it is.
const LARGEST_STATE: i64 = 2;

/// Some integers, and perhaps a tuple of any length.
#[derive(Clone, Debug)]
pub struct Family {
    /// The arguments that are integers.
    pub numbers: Region,
    /// The one that is not.
    pub tuples: Option<Tuples>,
}

/// All tuples of integers that meet some bounds.
#[derive(Clone, Copy, Debug)]
pub struct Tuples {
    /// The tuple's place among the arguments.
    pub place: usize,
    /// No item is smaller.
    pub least_item: i64,
    /// No tuple is shorter.
    pub least_length: usize,
    /// If they are sorted: whether the smallest item comes first.
    pub is_ascending: Option<bool>,
}

impl Tuples {
    pub(super) fn order(&self) -> Order {
        match self.is_ascending {
            None => Order::Kept,
            Some(true) => Order::Ascending,
            Some(false) => Order::Descending,
        }
    }

    pub(super) fn argument(&self, order: Order) -> ListArgument {
        ListArgument { place: self.place, least_item: self.least_item, order }
    }

    /// These bounds without some that may be an accident of the sample, the widest first.
    pub(super) fn widenings(self) -> Vec<Self> {
        let mut least = vec![0, self.least_item.min(1), self.least_item];
        let mut orders = vec![None, self.is_ascending];
        least.dedup();
        orders.dedup();
        let with = |is_ascending| {
            least.iter().map(move |&least_item| Self { least_item, is_ascending, ..self })
        };
        orders.into_iter().flat_map(with).collect()
    }
}

impl Family {
    /// The family that some positions seem to be the first of, if each has one tuple of natural
    /// numbers and otherwise only integers.
    pub fn around(positions: &[Position]) -> Option<Self> {
        let first = positions.first()?.arguments();
        let place = first.iter().position(|it| matches!(it, Datum::Tuple(_)))?;
        let list = Some(ListArgument { place, least_item: 0, order: Order::Kept });
        let layout = Layout { numbers: first.len() - 1, list, parameters: Vec::new() };
        let all =
            positions.iter().map(|it| layout.instance(it, &[])).collect::<Option<Vec<_>>>()?;
        let range = |index: usize| {
            let values = || all.iter().map(|it| &it.inputs[index]);
            let high = values().max()?.to_i64().filter(|&high| high <= LARGEST_STATE);
            Some((values().min()?.to_i64()?, high))
        };
        let is_sorted = |&is_ascending: &bool| {
            let order = if is_ascending { Order::Ascending } else { Order::Descending };
            all.iter().all(|it| order.holds_of(&it.items))
        };
        let tuples = Tuples {
            place,
            least_item: all.iter().flat_map(|it| &it.items).min()?.to_u32()?.into(),
            least_length: all.iter().map(|it| it.items.len()).min()?,
            is_ascending: [true, false].into_iter().find(is_sorted),
        };
        let ranges = (0..layout.numbers).map(range).collect::<Option<_>>()?;
        Some(Self { numbers: Region::of(ranges), tuples: Some(tuples) })
    }
}
