//! Built-in games that take a fixed number of parameters, such as `take:P,Q`.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::error::InputError;
use crate::game::{Description, Game};
use crate::input::{Commas, Text, naturals};

#[derive(Clone, Copy)]
pub(super) struct Family<const N: usize> {
    pub name: &'static str,
    pub letters: [&'static str; N],
    /// Its [transcript](crate::game::Facts::transcript), if it has one, with the letters for the parameters.
    pub rules: Option<&'static str>,
    /// The game of this full name and these parameters, or what is wrong with them.
    pub member: fn(String, [BigUint; N]) -> Result<Description, &'static str>,
}

impl<const N: usize> Family<N> {
    /// Reads what follows the colon.
    pub fn read(self, text: Text) -> Result<Game, InputError> {
        let numbers = naturals(text, Commas::AlwaysSeparate)?.into_iter().map(|(number, _)| number);
        let expected = |_| text.expected(&format!("{} after the colon", self.letters.join(",")));
        let values = numbers.collect::<Vec<_>>().try_into().map_err(expected)?;
        self.game(values).map_err(|fault| text.error(fault))
    }

    fn game(self, values: [BigUint; N]) -> Result<Game, &'static str> {
        let name = format!("{}:{}", self.name, values.each_ref().map(BigUint::to_string).join(","));
        let named =
            |(&letter, value): (&&str, &BigUint)| Some((letter.to_owned(), value.to_i64()?));
        let parameters: Option<_> = self.letters.iter().zip(&values).map(named).collect();
        let variant = move |values: &[i64]| {
            let values: Result<Vec<_>, _> =
                values.iter().map(|&it| BigUint::try_from(it)).collect();
            self.game(values.ok()?.try_into().ok()?).ok()
        };
        let setting = |(letter, value)| format!("{letter} = {value}\n");
        let settings: String = self.letters.iter().zip(&values).map(setting).collect();
        let description =
            (self.member)(name, values)?.with_transcript(self.rules.map(|rules| settings + rules));
        Ok(description.with_parameters(parameters.unwrap_or_default(), variant).game())
    }
}
