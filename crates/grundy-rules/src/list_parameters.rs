//! Gives a file's upper-case lists other items. They are written into its text, so that all who read
//! or run the rules see the same game.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use crate::error::{Error, Result};
use crate::fault::Source;
use crate::lower::{MOST_BYTES, with_syntax_tree};
use crate::parameters::is_upper_case;

/// The text of a file in which each of the named lists has the given items. It stays a list, a tuple
/// or a set, and every line keeps its number.
///
/// ```
/// let lists = [("PARTS".to_owned(), vec![7.into()])];
/// assert_eq!(grundy_rules::with_lists("r.py", "PARTS = 2, 3", &lists)?, "PARTS = (7,)");
/// # Ok::<(), grundy_core::Stop>(())
/// ```
pub fn with_lists(
    file_name: &str,
    source: &str,
    lists: &[(String, Vec<BigInt>)],
) -> Result<String, grundy_core::Stop> {
    let source = Source::new(file_name, source);
    let text = with_syntax_tree(&source.text, |body| rewritten(&source.text, body, lists));
    text.map_err(|error| source.stop(error, None))
}

fn rewritten(text: &str, body: &[Stmt], lists: &[(String, Vec<BigInt>)]) -> Result<String> {
    let mut declared = Vec::new();
    for statement in body {
        match statement {
            Stmt::Assign(node) if let [target] = &node.targets[..] => {
                find_lists(target, &node.value, &mut declared);
            }
            Stmt::AnnAssign(node) if let Some(value) = &node.value => {
                find_lists(&node.target, value, &mut declared);
            }
            _ => {}
        }
    }
    let known: BTreeSet<_> = declared.iter().map(|(name, _)| *name).collect();
    if let Some((name, _)) = lists.iter().find(|(name, _)| !known.contains(name.as_str())) {
        let help = match Vec::from_iter(known).join(", ") {
            known if known.is_empty() => "the file has no line such as `PARTS = [2, 3]`".to_owned(),
            known => format!("the lists are {known}"),
        };
        return Err(Error::new(format!("there is no list parameter {name}")).help(help));
    }
    let (mut new, mut copied) = (String::new(), 0);
    for (name, old) in declared {
        let Some((_, items)) = lists.iter().find(|(given, _)| given == name) else { continue };
        let (start, end) = (old.start().to_usize(), old.end().to_usize());
        new += &text[copied..start];
        new += &display(old, items, &"\n".repeat(text[start..end].matches('\n').count()));
        copied = end;
    }
    new += &text[copied..];
    if new.len() > MOST_BYTES {
        return Err(Error::new("a rule file may hold at most 1 MiB, with its lists written in"));
    }
    Ok(new)
}

fn find_lists<'a>(target: &'a Expr, value: &'a Expr, found: &mut Vec<(&'a str, &'a Expr)>) {
    let may_be_integer =
        |item: &Expr| items(item).is_none() && !matches!(item, Expr::StringLiteral(_));
    match (target, items(target).zip(items(value))) {
        (Expr::Name(name), _) if is_upper_case(&name.id) => {
            let is_list = items(value).is_some_and(|items| items.iter().all(may_be_integer));
            found.extend(is_list.then_some((name.id.as_str(), value)));
        }
        (_, Some((targets, values)))
            if !targets.iter().chain(values).any(Expr::is_starred_expr) =>
        {
            targets.iter().zip(values).for_each(|(target, value)| find_lists(target, value, found));
        }
        _ => {}
    }
}

/// The items of a display. A comprehension's element stands for all of them.
fn items(expression: &Expr) -> Option<&[Expr]> {
    match expression {
        Expr::List(list) => Some(&list.elts),
        Expr::Tuple(tuple) => Some(&tuple.elts),
        Expr::Set(set) => Some(&set.elts),
        Expr::ListComp(list) => Some(std::slice::from_ref(&list.elt)),
        _ => None,
    }
}

fn display(old: &Expr, items: &[BigInt], line_ends: &str) -> String {
    let (open, close) = match (old, items) {
        (Expr::Tuple(_), [_]) => ("(", ",)"),
        (Expr::Tuple(_), _) => ("(", ")"),
        (Expr::Set(_), []) => ("set(", ")"),
        (Expr::Set(_), _) => ("{", "}"),
        _ => ("[", "]"),
    };
    let items: Vec<_> = items.iter().map(BigInt::to_string).collect();
    format!("{open}{}{line_ends}{close}", items.join(","))
}
