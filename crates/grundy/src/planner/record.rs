//! What a method has done so far, for those who ask what was tried.

use grundy_core::Stop;

use super::turns::Turn;

#[derive(Clone, Default)]
pub(super) struct Record {
    pub answers: u64,
    pub rows: u64,
    unfinished_turns: u64,
    pub stop: Option<Stop>,
}

impl Record {
    /// Notes a turn that gave no answer.
    pub fn note<T>(&mut self, turn: &Result<Turn<T>, Stop>) {
        match turn {
            Ok(Turn::Unfinished) => self.unfinished_turns += 1,
            Ok(Turn::Stopped(stop)) | Err(stop) => self.stop = Some(stop.clone()),
            Ok(Turn::Answer(_) | Turn::Unsuited) => {}
        }
    }

    /// A line about the method of this `name`, unless it has done nothing.
    pub fn line(&self, name: &str) -> Option<String> {
        let counted = |count: u64, one: &str, many: &str| {
            (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }))
        };
        let stop = self.stop.as_ref().map(|stop| match stop {
            Stop::Time => "stopped when its time or its steps ran out".to_owned(),
            Stop::Fault(_) | Stop::Endless(_) => "stopped by the rules".to_owned(),
            stop => format!("stopped: {stop}"),
        });
        let deeds = [
            counted(self.answers, "answer", "answers"),
            counted(self.rows, "row of a table", "rows of tables"),
            counted(self.unfinished_turns, "unfinished turn", "unfinished turns"),
            stop,
        ];
        let deeds: Vec<_> = deeds.into_iter().flatten().collect();
        (!deeds.is_empty()).then(|| format!("{name}: {}", deeds.join(", ")))
    }
}
