//! Chooses the code for each call and attribute, from what is known of the callee.

use super::constants::Constants;
use super::library::{self, operations};
use super::program::Signature;
use super::runtime::{Bail, FRAME_SLOTS, Flat, Kind};
use super::step::{Action, Fact, Input, Step};
use super::word::{Word, tag};
use crate::compile::{CallSite, Code};
use crate::library::Attribute;

pub fn resolve(
    steps: &mut [Step],
    code: &Code,
    signatures: &[Signature],
    constants: &mut Constants,
) {
    for step in steps.iter_mut() {
        let resolved = match step.action {
            Action::Site(site) => call(&code.calls[site], &step.inputs, signatures, constants),
            Action::Attribute(index) => {
                attribute(&code.attributes[index], step.inputs[0], constants)
            }
            _ => continue,
        };
        let outputs = step.outputs.clone();
        *step = resolved.map_or(Step::new(Action::Bail, []), |it| it.writing(outputs));
    }
}

/// The member of a module or a type, if `owner` is known to be one.
fn member(attribute: &Attribute, owner: Input, constants: &mut Constants) -> Option<Flat> {
    let owner = Constants::original(owner.fact.word()?)?;
    Some(attribute.of(&owner).map_err(|_| Bail).and_then(|(member, _)| constants.value(member)))
}

fn attribute(attribute: &Attribute, owner: Input, constants: &mut Constants) -> Flat<Step> {
    if let Some(member) = member(attribute, owner, constants) {
        return Ok(Step::new(Action::Copy, [member?.into()]));
    }
    let method = library::method(&attribute.name).ok_or(Bail)?;
    Ok(Step::new(Action::Run(&operations::BIND), [method.into(), owner]))
}

fn call(
    site: &CallSite,
    inputs: &[Input],
    signatures: &[Signature],
    constants: &mut Constants,
) -> Flat<Step> {
    let (callee, arguments): (Input, _) = match &site.method {
        None => (inputs[0], &inputs[1..]),
        Some(method) => match member(method, inputs[0], constants) {
            Some(member) => (member?.into(), &inputs[1..]),
            None => (library::method(&method.name).ok_or(Bail)?.into(), inputs),
        },
    };
    let after = |first: &[Input]| [first, arguments].concat();
    if site.spreads || !site.keywords.is_empty() {
        let names: Vec<_> = site.keywords.iter().map(|name| constants.name(name)).collect();
        let routine = if site.spreads { &operations::CALL_SPREAD } else { &operations::CALL_WITH };
        return Ok(Step::new(
            Action::Run(routine),
            after(&[callee, constants.tuple(&names)?.into()]),
        ));
    }
    let function = match callee.fact {
        Fact::Is(word) if word.tag() == tag::BUILTIN => return Ok(builtin(word, arguments)),
        Fact::Is(word) if word.tag() == tag::FUNCTION => Some(word.length()),
        Fact::Function(function) => Some(function),
        _ => None,
    };
    Ok(match function.filter(|&it| signatures[it].takes_exactly(arguments.len())) {
        Some(function) if signatures[function].is_generator => {
            let room = FRAME_SLOTS + signatures[function].registers;
            let store = Action::Store { header: Word::new(tag::ITERATOR, 0, room), room };
            Step::new(store, after(&[Kind::GENERATOR.into(), callee, Word(0).into()]))
        }
        Some(function) => Step::new(Action::Call(function), after(&[callee])),
        None => Step::new(Action::Run(&operations::CALL), after(&[callee])),
    })
}

fn builtin(word: Word, arguments: &[Input]) -> Step {
    let routine = library::routine(word);
    match (routine.name, arguments) {
        ("len", &[sized]) => Step::new(Action::Length(routine), [sized]),
        ("range", &[stop]) => Step::new(Action::Range(routine), [Word::int(0).into(), stop]),
        ("range", &[start, stop]) => Step::new(Action::Range(routine), [start, stop]),
        (".append", &[list, item]) => Step::new(Action::Append(routine), [list, item]),
        ("grundy.Sum", _) => Step::store(tag::SUM, arguments.iter().copied()),
        _ => {
            let absent = routine.keywords.iter().map(|_| Input::from(Word::UNBOUND));
            Step::new(Action::Run(routine), absent.chain(arguments.iter().copied()))
        }
    }
}
