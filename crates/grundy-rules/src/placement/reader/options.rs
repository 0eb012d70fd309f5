//! From what `moves` yields to the cells that each option takes.

use grundy_core::boards::Cells;

use super::collections::{Kind, Order, always};
use super::term::Term;
use super::{ALWAYS, Condition, NEVER, Reader, Result, refuse};
use crate::ir::Operator;
use crate::placement::family::Family;
use crate::placement::needs::Yields;
use crate::value::Value;

pub const VARIES: &str = "what a move takes depends on the position";
/// How many different moves one yielded value may be.
const MOST_ALTERNATIVES: usize = 256;

impl Reader<'_> {
    pub fn yields(&mut self, family: &Family) -> Result<Yields> {
        let whole = self.position(&family.pattern)?;
        let before = self.free_cells(family, &whole)?;
        let arguments = self.items(&whole)?;
        let options = self.rule("moves", arguments)?;
        let (mut yields, list) =
            (Yields::new(), self.new_collection(Kind::List, Order::Exact, Vec::new()));
        let sink = &mut |this: &mut Self, option: Term| {
            // The order of the moves does not matter, but a loop that is left early would lose some.
            this.note_change(&list, Some(Operator::Add))?;
            let place = this.place.clone();
            this.option(family, &before, &option, &mut yields).map_err(|refusal| refusal.at(&place))
        };
        let cases =
            if let Term::Either(cases) = &options { cases.to_vec() } else { always([options]) };
        for (condition, options) in
            cases.iter().filter(|it| !matches!(it.1, Term::Known(Value::None)))
        {
            self.when(*condition, |this| this.each(options, sink))?;
        }
        Ok(yields)
    }

    fn rule(&mut self, name: &str, arguments: Vec<Term>) -> Result<Term> {
        let (_, function) = self.file.module.global(self.vm.machine, name).unwrap_or_default();
        self.call(&Term::shared(function)?, arguments, Vec::new())
    }

    /// `before` has the condition under which each cell is free in the position itself.
    fn option(
        &mut self,
        family: &Family,
        before: &[Condition],
        option: &Term,
        yields: &mut Yields,
    ) -> Result {
        if let Term::Either(cases) = option {
            return cases.iter().try_for_each(|(condition, case)| {
                self.when(*condition, |this| this.option(family, before, case, yields)).map(drop)
            });
        }
        let arguments = match Kind::of(option) {
            _ if self.file.arguments().len() == 1 => vec![option.clone()],
            Some(Kind::Tuple | Kind::List) => self.items(option)?,
            _ => return refuse(VARIES),
        };
        let mut is_legal = ALWAYS;
        if self.file.has_legal() {
            let verdict = self.rule("legal", arguments.clone())?;
            is_legal = self.truth(&verdict)?;
        }
        let option = self.tuple(arguments);
        self.when(is_legal, |this| {
            let after = this.free_cells(family, &option)?;
            this.record(before, &after, yields)
        })?;
        Ok(())
    }

    /// Shows that throughout the guard the option is the position less one of a few sets of cells.
    fn record(&mut self, before: &[Condition], after: &[Condition], yields: &mut Yields) -> Result {
        let changed = Vec::from_iter((0..before.len()).filter(|&cell| before[cell] != after[cell]));
        let (whole, mut alternatives) = (self.guard, 0..MOST_ALTERNATIVES);
        while self.guard != NEVER {
            self.spend(changed.len())?;
            let example = self.diagrams.fewest(self.guard, false);
            let holds = |condition| self.diagrams.holds(condition, &example);
            let lost =
                changed.iter().copied().filter(|&cell| holds(before[cell]) && !holds(after[cell]));
            let (takes, mut is_so): (Cells, _) = (lost.collect(), ALWAYS);
            for &cell in changed.iter().rev() {
                let differs = self
                    .diagrams
                    .xor(after[cell], if takes.has(cell) { NEVER } else { before[cell] });
                let differs = self.simplified(differs);
                is_so = self.diagrams.and(!differs, is_so);
            }
            if !self.diagrams.holds(is_so, &example) || alternatives.next().is_none() {
                return refuse(VARIES);
            }
            let (here, (yielded, _)) =
                (self.within(is_so), yields.entry(takes).or_insert((NEVER, self.place.clone())));
            *yielded = self.diagrams.or(*yielded, here);
            self.guard = self.within(!is_so);
        }
        self.guard = whole;
        Ok(())
    }
}
