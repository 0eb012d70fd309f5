use super::*;
use crate::boards::{BoardSolver, Cells};
use crate::search::nimber::packed::tests::{Random, packed};
use crate::{Flow, search::PackedGame, search::PackedVisit};

type Start<'a> = &'a (dyn Fn() -> Box<dyn PieceSearch> + Sync);

/// Workers on which all that may go wrong does: tasks end in any order or on the wrong worker,
/// tables are lost, and workers come and go.
struct Unruly<'a> {
    start: Start<'a>,
    random: fastrand::Rng,
    servers: Vec<Server>,
    waiting: Vec<(u64, usize, Vec<u8>)>,
    tickets: u64,
    cancelled: u64,
}

impl<'a> Unruly<'a> {
    fn new(start: Start<'a>, count: usize, seed: u64) -> Self {
        let servers = (0..count).map(|_| Server::new(start())).collect();
        let random = fastrand::Rng::with_seed(seed);
        Self { start, random, servers, waiting: Vec::new(), tickets: 0, cancelled: 0 }
    }
}

impl Workers for Unruly<'_> {
    fn names(&mut self) -> Result<Vec<String>, Stop> {
        Ok((0..self.servers.len())
            .filter(|_| self.random.u8(..8) > 0)
            .map(|it| it.to_string())
            .collect())
    }

    fn submit(&mut self, near: &str, request: &[u8]) -> Result<u64, Stop> {
        self.tickets += 1;
        self.waiting.push((self.tickets, near.parse().unwrap(), request.to_vec()));
        Ok(self.tickets)
    }

    fn cancel(&mut self, ticket: u64) -> Result<(), Stop> {
        self.waiting.retain(|task| task.0 != ticket);
        self.cancelled += 1;
        Ok(())
    }

    fn receive(&mut self) -> Result<Vec<Delivery>, Stop> {
        let Some(place) = self.random.choice(0..self.waiting.len()) else { return Ok(Vec::new()) };
        let (ticket, mut worker, request) = self.waiting.swap_remove(place);
        match self.random.u8(..40) {
            0 => self.servers[worker] = Server::new((self.start)()),
            1..4 => worker = self.random.usize(..self.servers.len()),
            _ => {}
        }
        let reply = self.servers[worker].serve(&request, &Budget::default())?;
        Ok(vec![Delivery { ticket, worker: worker.to_string(), reply }])
    }
}

fn ask(client: &mut Client, parts: &[Piece], target: Option<u32>, workers: &mut Unruly) -> Known {
    let mut question = Question::new(target);
    client.answer(parts, &mut question, workers, &Budget::default(), &mut |_| Ok(())).unwrap();
    assert!(question.known.decides(target) && workers.waiting.is_empty());
    question.known
}

#[test]
fn random_games_have_the_values_of_the_definition() {
    let mut random = fastrand::Rng::with_seed(1024);
    let (mut largest, mut tasks, mut cancelled, mut splits) = (0, 0, 0, 0);
    for case in 0..60 {
        let (count, most_moves) = [(400, 6), (200, 14), (90, 300)][case % 3];
        let game = Random::new(&mut random, count, most_moves);
        let start = || Box::new(PackedPieces::new(game.clone())) as _;
        let mut workers = Unruly::new(&start, 1 + case % 5, case as u64);
        let (values, mut client) = (game.values(), Client::new(Vec::new(), start(), Some(8)));
        for _ in 0..4 {
            let sum: Vec<_> =
                (0..random.usize(..4)).map(|_| random.usize(count / 2..count)).collect();
            let value = sum.iter().fold(0, |value, &part| value ^ values[part]);
            let target = [None, Some(0), Some(value), Some(random.u32(..40))][random.usize(..4)];
            let parts: Vec<_> = sum.into_iter().map(|part| packed(part).into()).collect();
            let known = ask(&mut client, &parts, target, &mut workers);
            assert_ne!(known.is(value), Some(false), "case {case}");
            largest = largest.max(value);
        }
        (tasks, cancelled) = (tasks + workers.tickets, cancelled + workers.cancelled);
        splits += client.tree.nodes.iter().filter(|node| node.options.is_some()).count();
    }
    assert!(
        largest > 32 && tasks > 300 && cancelled > 30 && splits > 60,
        "{largest} {tasks} {cancelled} {splits}"
    );
}

/// Has the search of a board, and the pieces of the whole board.
fn board(solver: BoardSolver, cells: Cells) -> (impl Fn() -> Box<dyn PieceSearch>, Vec<Piece>) {
    let (parts, solver) = (solver.pieces(cells), std::sync::Arc::new(solver));
    (move || solver.clone().piece_search(), parts)
}

fn alone(start: Start, parts: &[Piece]) -> Option<u32> {
    let value = |part: &Piece| {
        let mut question = Question::new(None);
        start().answer(part, &mut question, &Budget::default()).unwrap();
        question.known.value()
    };
    parts.iter().try_fold(0, |sum, part| Some(sum ^ value(part)?))
}

#[test]
fn boards_have_the_values_that_one_table_gives() {
    let (mut random, mut tasks) = (fastrand::Rng::with_seed(64), 0);
    for case in 0..20 {
        // Masks of each width, with the free cells at their high end.
        let (solver, all, free) = match case % 4 {
            0 => (BoardSolver::cram([7, 5]), 35, 35),
            1 => (BoardSolver::cram([20, 5]), 100, 35),
            2 => (BoardSolver::grid_kayles([20, 5]), 100, 50),
            _ => (BoardSolver::grid_kayles([50, 5]), 250, 45),
        };
        let (start, parts) =
            board(solver, (all - free..all).filter(|_| random.u8(..7) > 0).collect());
        let mut workers = Unruly::new(&start, 1 + case % 3, case as u64);
        let mut client = Client::new(Vec::new(), start(), Some(1 << 12));
        let known = ask(&mut client, &parts, None, &mut workers);
        assert_eq!(known.value(), alone(&start, &parts), "case {case}");
        tasks += workers.tickets;
    }
    assert!(tasks > 100, "{tasks}");
}

#[test]
fn a_search_that_is_stopped_again_and_again_ends_from_its_saves() {
    let (start, parts) = board(BoardSolver::cram([5, 6]), (0..30).collect());
    let (budget, mut records) = (Budget::default(), Vec::<Vec<u8>>::new());
    for run in 0..200 {
        let mut client = Client::new(Vec::new(), start(), Some(1 << 12));
        assert!(records.iter().all(|record| client.restore(record, &budget).unwrap()));
        let (mut workers, mut question) = (Unruly::new(&start, 2, run), Question::new(None));
        let stop =
            &mut |client: &Client| if client.tasks() < 20 { Ok(()) } else { Err(Stop::Time) };
        if client.answer(&parts, &mut question, &mut workers, &budget, stop).is_ok() {
            assert!(run > 2, "{run}");
            return assert_eq!(question.known.value(), alone(&start, &parts));
        }
        assert!(workers.waiting.is_empty());
        records = client.save().collect();
    }
    panic!("the saves keep too little");
}

#[test]
fn a_record_that_is_cut_short_is_refused() {
    let (start, parts) = board(BoardSolver::cram([5, 5]), (0..25).collect());
    let mut client = Client::new(Vec::new(), start(), Some(1 << 10));
    ask(&mut client, &parts, None, &mut Unruly::new(&start, 2, 0));
    for record in client.save() {
        let mut fresh = Client::new(Vec::new(), start(), None);
        assert!(!fresh.restore(&record[..record.len() - 1], &Budget::default()).unwrap());
    }
}

#[test]
fn play_in_a_circle_is_handed_back() {
    struct Circle;
    impl PackedGame for Circle {
        fn options(&self, place: &[u8], _: &Budget, visit: PackedVisit) -> Flow {
            visit(&[&[(place[0] + 1) % 5]])
        }
    }
    let start = || Box::new(PackedPieces::new(Circle)) as _;
    let (mut client, mut question) =
        (Client::new(Vec::new(), start(), Some(1)), Question::new(None));
    let (workers, budget) = (&mut Unruly::new(&start, 2, 0), &Budget::default());
    let result = client.answer(&[[0].into()], &mut question, workers, budget, &mut |_| Ok(()));
    assert!(matches!(result, Err(Unsolved::Cycle | Unsolved::Unsuited)), "{result:?}");
}
