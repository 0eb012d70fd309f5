//! Lists and their folds in Python.

use super::{ATOM, CHOICE, SUM, Text, Writer};
use crate::emit::listed;
use crate::language::Binary::Add;
use crate::language::{Argument, Expr, Fold, List, Step};

/// A list, as far as it has been written.
#[derive(Clone)]
enum Form {
    /// A string.
    Characters(String),
    /// A tuple or a list.
    Sequence(String),
    /// An item, and the clauses that run over all of them.
    Loop(Text, String),
}

impl Form {
    /// Source for something that can be sliced.
    fn sequence(&self) -> String {
        match self {
            Self::Characters(text) | Self::Sequence(text) => text.clone(),
            Self::Loop((item, _), clauses) => format!("[{item} {clauses}]"),
        }
    }

    /// Source for an item that has this value.
    fn literal(&self, value: i64) -> String {
        match (self, u8::try_from(value).map(char::from)) {
            (Self::Characters(_), Ok(c @ ' '..='~')) if !matches!(c, '\'' | '\\') => {
                format!("'{c}'")
            }
            (Self::Characters(_), _) => format!("chr({value})"),
            _ => value.to_string(),
        }
    }
}

impl Writer<'_> {
    fn slice(&self, step: Step, whole: &str) -> Option<String> {
        let (k, next) = match step.number().map(Expr::Number) {
            Some(k) => (self.at(&k, CHOICE), self.at(&k.with(Add, 1), CHOICE)),
            None => Default::default(),
        };
        Some(match step {
            Step::Even => "[::2]".into(),
            Step::Odd => "[1::2]".into(),
            Step::EvenFromEnd => "[::-2]".into(),
            Step::OddFromEnd => "[-2::-2]".into(),
            Step::First => "[:1]".into(),
            Step::Last => "[-1:]".into(),
            Step::AllButFirst => "[1:]".into(),
            Step::AllButLast => "[:-1]".into(),
            Step::EarlyMiddle => format!("[(len({whole}) - 1) // 2:][:1]"),
            Step::LateMiddle => format!("[len({whole}) // 2:][:1]"),
            Step::Before(_) => format!("[:{k}]"),
            Step::Through(_) => format!("[:{next}]"),
            Step::From(_) => format!("[{k}:]"),
            Step::After(_) => format!("[{next}:]"),
            Step::At(_) => format!("[{k}:{next}]"),
            _ => return None,
        })
    }

    /// The same list with numbers for its items.
    fn numeric(&self, form: Form) -> Form {
        let Form::Characters(text) = form else { return form };
        let x = self.variable("x");
        Form::Loop((format!("ord({x})"), ATOM), format!("for {x} in {text}"))
    }

    fn after(&self, form: Form, step: Step) -> Form {
        let [x, a, b, i] = ["x", "a", "b", "i"].map(|name| self.variable(name));
        let (whole, numbers) = (form.sequence(), self.numeric(form.clone()).sequence());
        let is_text = matches!(form, Form::Characters(_));
        let each =
            |item: String, source: String| Form::Loop((item, ATOM), format!("for {x} in {source}"));
        let neighbours = |less: &str, before: String, after: &str| {
            Form::Loop(
                (format!("{b} - {a}{less}"), SUM),
                format!("for {a}, {b} in zip({before}, {after})"),
            )
        };
        match step {
            Step::Sorted => Form::Sequence(format!("sorted({numbers})")),
            Step::Differences => neighbours("", format!("(0, *{numbers})"), &numbers),
            Step::Gaps => neighbours(" - 1", format!("(-1, *{numbers})"), &numbers),
            Step::Totals => each(x.clone(), format!("accumulate({numbers})")),
            Step::Multiplicities => each(x.clone(), format!("Counter({whole}).values()")),
            Step::Runs => Form::Loop(
                (format!("len(list({x}))"), ATOM),
                format!("for {a}, {x} in groupby({whole})"),
            ),
            Step::BitColumns => Form::Loop(
                (format!("sum(({x} >> {i}) & 1 for {x} in {numbers})"), ATOM),
                format!("for {i} in range(64)"),
            ),
            Step::Places(mark) => Form::Loop(
                (i.clone(), ATOM),
                format!("for {i}, {x} in enumerate({whole}) if {x} == {}", form.literal(mark)),
            ),
            Step::Pieces(cut) if is_text => {
                each(format!("len({x})"), format!("{whole}.split({})", form.literal(cut)))
            }
            Step::Pieces(cut) => {
                let cuts = self.after(form, Step::Places(cut)).sequence();
                neighbours(" - 1", format!("(-1, *{cuts})"), &format!("(*{cuts}, len({whole}))"))
            }
            Step::Digits => each(format!("int({x})"), whole),
            Step::Codes => self.numeric(form),
            Step::Children => {
                let argument =
                    |(name, _): &(String, _)| if *name == whole { x.clone() } else { name.clone() };
                let arguments = listed(self.signature.arguments.iter().map(argument));
                each(format!("f({arguments})"), whole)
            }
            _ => {
                let part = format!("{whole}{}", self.slice(step, &whole).unwrap_or_default());
                if is_text { Form::Characters(part) } else { Form::Sequence(part) }
            }
        }
    }

    fn form(&self, argument: usize, steps: &[Step]) -> Form {
        let whole = match self.signature.structures().nth(argument) {
            Some((name, Argument::Text)) => Form::Characters(name.clone()),
            other => Form::Sequence(other.map_or("()", |(name, _)| name).to_owned()),
        };
        steps.iter().fold(whole, |form, &step| self.after(form, step))
    }

    fn length(&self, List { argument, steps }: &List) -> String {
        match (steps.split_last(), self.form(*argument, &steps[..steps.len().saturating_sub(1)])) {
            (Some((Step::Multiplicities, _)), form) => format!("len(set({}))", form.sequence()),
            (Some((Step::Places(mark), _)), form) => {
                format!("{}.count({})", form.sequence(), form.literal(*mark))
            }
            _ => format!("len({})", self.form(*argument, steps).sequence()),
        }
    }

    /// The one item of a list that ends at an index.
    fn indexed(&self, List { argument, steps }: &List) -> Option<String> {
        let ([earlier @ .., Step::At(k)] | [earlier @ .., Step::At(k), Step::Codes]) = &steps[..]
        else {
            return None;
        };
        let k = &self.numbers[*k].0;
        Some(match self.form(*argument, earlier) {
            Form::Characters(text) => format!("ord({text}[{k}])"),
            form => format!("{}[{k}]", form.sequence()),
        })
    }

    pub(super) fn fold(&self, fold: Fold, list: &List, term: &Expr) -> String {
        let is_item = *term == Expr::Number(self.numbers.len());
        if fold == Fold::Sum && *term == 1.into() {
            return self.length(list);
        } else if let Some(item) = self.indexed(list).filter(|_| fold == Fold::Sum && is_item) {
            return item;
        }
        let form = self.numeric(self.form(list.argument, &list.steps));
        let [x, a, b, i] = ["x", "a", "b", "i"].map(|name| self.variable(name));
        let (item, clauses) = match form.clone() {
            _ if term.uses(self.numbers.len() + 1) => {
                ((x.clone(), ATOM), format!("for {i}, {x} in enumerate({})", form.sequence()))
            }
            Form::Loop(item, clauses) => (item, clauses),
            _ => ((x.clone(), ATOM), format!("for {x} in {}", form.sequence())),
        };
        let mut inner = self.clone();
        inner.numbers.extend([item, (i, ATOM)]);
        let each = format!("{} {clauses}", inner.at(term, CHOICE));
        let (sequence, values) = match form {
            Form::Sequence(sequence) if is_item => (sequence.clone(), sequence),
            _ => (format!("[{each}]"), each),
        };
        let extreme = |name| format!("{name}({sequence}, default=0)");
        match fold {
            Fold::Xor => format!("xor({values})"),
            Fold::Sum => format!("sum({values})"),
            Fold::Any => format!("any({values})"),
            Fold::All => format!("all({values})"),
            Fold::Max => extreme("max"),
            Fold::Min => extreme("min"),
            Fold::Gcd => format!("reduce(gcd, {sequence}, 0)"),
            Fold::CountOfMax => format!("{sequence}.count({})", extreme("max")),
            Fold::CountOfMin => format!("{sequence}.count({})", extreme("min")),
            Fold::PlaceOfMax => format!("[*{sequence}, 0].index({})", extreme("max")),
            Fold::PlaceOfMin => format!("[*{sequence}, 0].index({})", extreme("min")),
            Fold::Leading => {
                format!("([{} {clauses}] + [False]).index(False)", inner.truth(term, true).0)
            }
            Fold::Mating if self.is_module => format!("mating({sequence})"),
            Fold::Mating => {
                format!(
                    "xor(({a} ^ {b}) ^ (({a} ^ {b}) - 1) for {a}, {b} in combinations({sequence}, 2))"
                )
            }
        }
    }
}
