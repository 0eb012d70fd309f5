//! Lowers `match` to `if`. No pattern can run the file's own code, so each is a plain condition on
//! the subject, and the names are bound once it holds.

use std::collections::BTreeSet;

use ruff_python_ast::{self as ast, Expr, Identifier, Pattern, Singleton};

use super::bindings::Bindings;
use super::build::At;
use super::{Lowering, refusal, span, syntax_error};
use crate::error::Result;
use crate::ir::{Action, Block, Comparison, Container, Expression, Kind, Span, Target, Variable};
use crate::library::TYPES;

const SEQUENCES: [&str; 4] = ["tuple", "list", "range", "collections.deque"];

/// What a pattern asks and what it binds. One with no conditions always matches.
#[derive(Default)]
struct Test {
    conditions: Vec<Expression>,
    bindings: Block,
}

impl Lowering<'_> {
    pub(super) fn match_cases(&mut self, node: &ast::StmtMatch, block: &mut Block) -> Result<()> {
        let subject = self.subject(&node.subject, block)?;
        let mut cases = Vec::new();
        for (index, case) in node.cases.iter().enumerate() {
            let place = span(&case.pattern);
            if index + 1 < node.cases.len() && case.guard.is_none() && case.pattern.is_irrefutable()
            {
                return Err(unreachable_patterns(place));
            }
            let names = Bindings::of_pattern(&case.pattern).bound;
            if BTreeSet::from_iter(&names).len() < names.len() {
                return Err(syntax_error("multiple assignments to a name in a pattern", place));
            }
            let mut test = Test::default();
            self.pattern(&case.pattern, &subject, &mut test)?;
            let guard = case.guard.as_deref().map(|guard| self.expression(guard)).transpose()?;
            cases.push((test, guard, self.block(&case.body)?, place));
        }
        let mut rest = Block::new();
        for (test, guard, body, place) in cases.into_iter().rev() {
            rest = self.case(test, guard, [body, rest], At(&place));
        }
        block.extend(rest);
        Ok(())
    }

    fn case(
        &mut self,
        Test { mut conditions, mut bindings }: Test,
        guard: Option<Expression>,
        [mut body, rest]: [Block; 2],
        at: At,
    ) -> Block {
        let only_if = |conditions: Vec<_>, body, rest| match conditions.is_empty() {
            true => body,
            false => vec![at.statement(Action::If(at.joined(conditions, Kind::And), body, rest))],
        };
        if guard.is_none() || bindings.is_empty() {
            conditions.extend(guard);
            bindings.extend(body);
            return only_if(conditions, bindings, rest);
        }
        // The guard sees the names, so there are two ways to the later cases.
        let is_open = self.new_local("unmatched");
        let set = |truth| at.assign(Variable::Local(is_open), at.of(Kind::Bool(truth)));
        body.insert(0, set(false));
        bindings.extend(only_if(Vec::from_iter(guard), body, Block::new()));
        let mut case = vec![set(true)];
        case.extend(only_if(conditions, bindings, Block::new()));
        case.extend(only_if(vec![at.local(is_open)], rest, Block::new()));
        case
    }

    /// Keeps the subject in a variable, or each item of a tuple that is written out in one.
    fn subject(&mut self, subject: &Expr, block: &mut Block) -> Result<Expression> {
        let place = span(subject);
        let at = At(&place);
        let mut keep = |part: &Expr| {
            let (value, local) = (self.expression(part)?, self.new_local("subject"));
            block.push(at.assign(Variable::Local(local), value));
            Ok(at.local(local))
        };
        match subject {
            Expr::Tuple(row) if !row.elts.iter().any(Expr::is_starred_expr) => {
                Ok(at.tuple(row.elts.iter().map(keep).collect::<Result<_>>()?))
            }
            _ => keep(subject),
        }
    }

    fn pattern(&mut self, pattern: &Pattern, value: &Expression, test: &mut Test) -> Result<()> {
        let place = span(pattern);
        let at = At(&place);
        self.deeper(2, &place, |this| {
            match pattern {
                Pattern::MatchValue(node) => {
                    let other = this.expression(&node.value)?;
                    test.conditions.push(at.compare(value.clone(), Comparison::Equal, other));
                }
                Pattern::MatchSingleton(node) => {
                    let other = at.of(match node.value {
                        Singleton::None => Kind::None,
                        truth => Kind::Bool(truth == Singleton::True),
                    });
                    test.conditions.push(at.compare(value.clone(), Comparison::Is, other));
                }
                Pattern::MatchAs(node) => {
                    node.pattern.iter().try_for_each(|inner| this.pattern(inner, value, test))?;
                    this.capture(node.name.as_ref(), value.clone(), test);
                }
                Pattern::MatchOr(node) => this.alternatives(&node.patterns, value, test, at)?,
                Pattern::MatchSequence(node) => this.sequence(&node.patterns, value, test, at)?,
                Pattern::MatchMapping(node) => this.mapping(node, value, test, at)?,
                Pattern::MatchClass(node) => this.class_pattern(node, value, test, at)?,
                Pattern::MatchStar(_) => {
                    return Err(syntax_error("a starred name cannot stand here", place.clone()));
                }
            }
            Ok(())
        })
    }

    fn capture(&mut self, name: Option<&Identifier>, value: Expression, test: &mut Test) {
        test.bindings.extend(name.map(|name| At(&span(name)).assign(self.write(name), value)));
    }

    fn alternatives(
        &mut self,
        patterns: &[Pattern],
        value: &Expression,
        test: &mut Test,
        at: At,
    ) -> Result<()> {
        let names = |pattern| BTreeSet::from_iter(Bindings::of_pattern(pattern).bound);
        let (mut conditions, mut bindings) = (Vec::new(), Block::new());
        let levels = if names(&patterns[0]).is_empty() { 0 } else { patterns.len() };
        for pattern in patterns.iter().rev() {
            if names(pattern) != names(&patterns[0]) {
                return Err(syntax_error(
                    "alternative patterns bind different names",
                    span(pattern),
                ));
            } else if pattern.is_irrefutable() && !conditions.is_empty() {
                return Err(unreachable_patterns(span(pattern)));
            }
            let mut own = Test::default();
            self.deeper(levels, at.0, |this| this.pattern(pattern, value, &mut own))?;
            let condition = at.joined(own.conditions, Kind::And);
            bindings = match bindings.is_empty() {
                true => own.bindings,
                false => vec![at.statement(Action::If(condition.clone(), own.bindings, bindings))],
            };
            conditions.push(condition);
        }
        conditions.reverse();
        test.conditions.push(at.joined(conditions, Kind::Or));
        test.bindings.extend(bindings);
        Ok(())
    }

    fn sequence(
        &mut self,
        patterns: &[Pattern],
        value: &Expression,
        test: &mut Test,
        at: At,
    ) -> Result<()> {
        let (count, star) = (patterns.len(), patterns.iter().position(Pattern::is_match_star));
        if let Kind::Display(Container::Tuple, items) = &*value.kind
            && (star, items.len()) == (None, count)
        {
            let mut pairs = patterns.iter().zip(items);
            return pairs.try_for_each(|(pattern, item)| self.pattern(pattern, item, test));
        }
        let classes = at.tuple(SEQUENCES.iter().map(|class| at.library(class)).collect());
        test.conditions.push(at.is_instance(value, classes));
        test.conditions.push(match star {
            Some(_) => at.has_length(value, Comparison::GreaterOrEqual, count - 1),
            None => at.has_length(value, Comparison::Equal, count),
        });
        for (index, pattern) in patterns.iter().enumerate() {
            let from_end = index as isize - count as isize;
            if let Pattern::MatchStar(rest) = pattern
                && star == Some(index)
            {
                let stop = if from_end == -1 { at.of(Kind::None) } else { at.int(from_end + 1) };
                let bounds = at.of(Kind::Slice([at.int(index as isize), stop, at.of(Kind::None)]));
                let items = at.item(&at.call("list", vec![value.clone()]), bounds);
                self.capture(rest.name.as_ref(), items, test);
            } else {
                let is_after_star = star.is_some_and(|star| star < index);
                let index = at.int(if is_after_star { from_end } else { index as isize });
                self.pattern(pattern, &at.item(value, index), test)?;
            }
        }
        Ok(())
    }

    fn mapping(
        &mut self,
        node: &ast::PatternMatchMapping,
        value: &Expression,
        test: &mut Test,
        at: At,
    ) -> Result<()> {
        test.conditions.push(at.is_instance(value, at.library("dict")));
        let mut keys = Vec::new();
        for (key, pattern) in node.keys.iter().zip(&node.patterns) {
            let key = self.expression(key)?;
            test.conditions.push(at.compare(key.clone(), Comparison::In, value.clone()));
            self.pattern(pattern, &at.item(value, key.clone()), test)?;
            keys.push(key);
        }
        if let Some(name) = &node.rest {
            let rest = at.of(Kind::Variable(self.write(name)));
            self.capture(Some(name), at.call("dict", vec![value.clone()]), test);
            let delete = |key| at.statement(Action::Delete(Target::Item(rest.clone(), key)));
            test.bindings.extend(keys.into_iter().map(delete));
        }
        Ok(())
    }

    fn class_pattern(
        &mut self,
        node: &ast::PatternMatchClass,
        value: &Expression,
        test: &mut Test,
        at: At,
    ) -> Result<()> {
        let origin = self.origin(&node.cls).unwrap_or_default();
        let matches_itself = TYPES.contains(&origin.as_str()) && origin != "range";
        let ast::PatternArguments { patterns, keywords, .. } = &node.arguments;
        if self.record_named(&node.cls).is_some() {
            let error = refusal("a namedtuple's class in a pattern", at.0.clone());
            return Err(error.help("match it as a sequence, such as `case (x, y):`"));
        } else if !keywords.is_empty() || patterns.len() > usize::from(matches_itself) {
            return Err(refusal("a pattern on attributes", at.0.clone()));
        }
        test.conditions.push(at.is_instance(value, self.expression(&node.cls)?));
        patterns.iter().try_for_each(|pattern| self.pattern(pattern, value, test))
    }
}

fn unreachable_patterns(place: Span) -> crate::error::Error {
    syntax_error("this pattern makes remaining patterns unreachable", place)
        .help("a bare name matches anything; to compare with it, write `case x if x == NAME:`")
}
