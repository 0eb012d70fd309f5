use super::*;
use crate::{Logic, Numeration, Set, Term, Var};

fn logics(repeats: usize) -> impl Iterator<Item = Logic> {
    let systems = [Numeration::base(2), Numeration::base(3), Numeration::recurrent(&[1, 1])];
    systems.repeat(repeats).into_iter().flatten().map(|it| Logic::new(it, &Budget::default()))
}

/// Two random conditions on sums of the variables.
fn statement(logic: &Logic, variables: &[Var], random: &mut fastrand::Rng) -> Set {
    let mut atom = || {
        let add = |sum: Term, &variable: &Var| {
            logic.add(&sum, &Term::from(variable).times(&random.i32(-1..=2).into())?)
        };
        let sum = variables.iter().try_fold((-2).into(), add)?;
        match random.u8(..5) {
            0 => logic.equal(&sum, &0.into()),
            1 => logic.equal(&logic.modulo(&sum, &2.into())?, &0.into()),
            2 => logic.less(&sum, &0.into()),
            _ => logic.less(&0.into(), &sum),
        }
    };
    logic.all([atom(), atom()]).unwrap()
}

#[test]
fn leaving_guesses_out_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(2006);
    for logic in logics(60) {
        let set = statement(&logic, &[(); 3].map(|()| Var::fresh()), &mut random);
        let (acceptor, layers, budget) = (&*set.acceptor, set.tracks.len(), logic.budget());
        if layers < 2 {
            continue;
        }
        let guessed = random.usize(..layers);
        let is_guessed: &Vec<_> = &(0..layers).map(|layer| layer == guessed).collect();
        let mut plain = Guesser::new(acceptor, is_guessed, None);
        let (shape, start) = ((logic.numeration(), layers - 1), plain.start(budget).unwrap());
        let step = |from: &Guesses, track, digit| plain.step(from, track, digit);
        let whole = Acceptor::explore(shape, start, step, |it| it.accepts, budget);
        let guesser = Guesser::new(acceptor, is_guessed, logic.numerals().unwrap().map(|it| &**it));
        assert_eq!(projected(guesser, budget).unwrap(), whole.unwrap());
    }
}

#[test]
fn all_members_have_witnesses_if_the_projection_holds_them() -> Result<()> {
    let (mut random, mut verdicts) = (fastrand::Rng::with_seed(1970), [0, 0]);
    for logic in logics(80) {
        let mut variables = [(); 3].map(|()| Var::fresh());
        let set = statement(&logic, &variables, &mut random);
        random.shuffle(&mut variables);
        let (guessed, kept) = variables.split_at(random.usize(..3));
        let (projection, other) =
            (logic.exists(guessed, &set)?, statement(&logic, kept, &mut random));
        let is_at = |&it: &Var| logic.equal(&it.into(), &random.i64(0..300).into());
        let with_one_more = logic.or(&projection, &logic.all(kept.iter().map(is_at))?)?;
        for members in [logic.and(&projection, &other)?, other, with_one_more, true.into()] {
            let holds = logic.without(&members, &projection)?.is_empty();
            assert_eq!(logic.exists_for_all(&members, guessed, &set)?, holds);
            verdicts[usize::from(holds)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
    Ok(())
}
