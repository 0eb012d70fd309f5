//! Gathers edges and gives each name a vertex. While all names are plain numbers, nothing is hashed.

use grundy_core::graph::Digraph;
use grundy_core::{Budget, Lease, Stop};
use hashbrown::HashMap;

use super::names::{Declared, Names, Naming, Numbers, Words};
use super::spelling::{plain_number, whole_number};
use super::{GraphFile, GraphFileError, Place, excerpt};

pub struct Collector<'a> {
    budget: &'a Budget,
    /// Vertices if there are `words`; until then, the numbers as written.
    edges: Vec<(u32, u32)>,
    /// The places in `edges` of loops that only stand for their vertex.
    lone: Vec<usize>,
    words: Option<Words>,
    /// For each number written in an unusual way, such as `1.0`, the vertex that has that name.
    respelled: HashMap<String, u32>,
    lease: Lease,
}

impl<'a> Collector<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let (edges, lone, respelled) = Default::default();
        Self { budget, edges, lone, words: None, respelled, lease: budget.lease() }
    }

    pub fn edge_count(&self) -> u64 {
        self.edges.len() as u64
    }

    /// The names, unless all are plain numbers.
    pub fn words(&self) -> Option<&Words> {
        self.words.as_ref()
    }

    /// Whether an edge touches `name`. May take linear time.
    pub fn uses(&self, name: &str) -> bool {
        match &self.words {
            Some(words) => words.find(name).is_some(),
            None => plain_number(name)
                .is_some_and(|n| self.edges.iter().any(|&(from, to)| from == n || to == n)),
        }
    }

    /// The edges so far. Their ends are vertices if there are [`words`](Self::words).
    pub fn edges(&self) -> &[(u32, u32)] {
        &self.edges
    }

    /// The least and greatest vertex, if there are edges and all names are plain numbers.
    pub fn span(&self) -> Option<(u32, u32)> {
        let spans = self.edges.iter().map(|&(from, to)| (from.min(to), from.max(to)));
        self.words.is_none().then(|| spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))))?
    }

    /// Whether every name is a whole number, in any spelling.
    pub fn is_numbered(&self) -> bool {
        self.words.iter().flat_map(Words::iter).all(|name| whole_number(name).is_some())
    }

    #[inline]
    pub fn push(
        &mut self,
        [from, to]: [&str; 2],
        place: impl Fn() -> Place,
    ) -> Result<(), GraphFileError> {
        if self.words.is_none()
            && let Some((from, to)) = plain_number(from).zip(plain_number(to))
        {
            return Ok(self.push_numbers(from, to)?);
        }
        if self.words.is_none() {
            self.words = Some(self.numbers_as_words()?);
        }
        let (from, to) = (self.vertex(from, &place)?, self.vertex(to, &place)?);
        Ok(self.push_numbers(from, to)?)
    }

    /// The numbers are vertices if there are [`words`](Self::words), and names until then.
    #[inline]
    pub fn push_numbers(&mut self, from: u32, to: u32) -> Result<(), Stop> {
        if self.edges.len() == self.edges.capacity() {
            let extra = (self.edges.len() / 2).max(64);
            self.lease.grow(extra * size_of::<(u32, u32)>())?;
            self.edges.reserve_exact(extra);
        }
        self.edges.push((from, to));
        Ok(())
    }

    /// Adds a vertex that may have no edge.
    pub fn push_vertex(
        &mut self,
        name: &str,
        place: impl Fn() -> Place,
    ) -> Result<(), GraphFileError> {
        self.lease.grow(2 * size_of::<usize>())?;
        self.lone.push(self.edges.len());
        self.push([name; 2], place)
    }

    /// Makes the last edge the first, for a line whose meaning was settled at the end.
    pub fn move_last_to_front(&mut self) {
        self.edges.rotate_right(1);
    }

    pub fn finish(
        mut self,
        declared: Option<Declared>,
        notes: Vec<String>,
    ) -> Result<GraphFile, GraphFileError> {
        if self.edges.is_empty() && declared.is_none() {
            return Err(GraphFileError::File("the file holds no vertices".into()));
        }
        let names = Names(match self.words.take() {
            Some(words) => Naming::Words(words),
            None => Naming::Numbers(self.renumber(declared)?),
        });
        if !self.lone.is_empty() {
            let (mut lone, mut places) = (self.lone.into_iter().peekable(), 0..);
            self.edges.retain(|_| places.next().and_then(|at| lone.next_if_eq(&at)).is_none());
        }
        let graph = Digraph::from_edges(names.vertex_count(), &self.edges, self.budget)?;
        Ok(GraphFile { graph, names, notes, direction_note: None })
    }

    fn vertex(&mut self, name: &str, place: impl Fn() -> Place) -> Result<u32, GraphFileError> {
        let words = self.words.get_or_insert_with(|| Words::new(self.budget));
        if let Some(vertex) = words.find(name) {
            return Ok(vertex);
        }
        if let Some(number) = whole_number(name) {
            if let Some(twin) = words.find(&number).or(self.respelled.get(&*number).copied()) {
                return Err(place().error(format!(
                    "`{}` and `{}` are one number spelled in two ways; spell them alike, \
                     or put a letter before them if they are different vertices",
                    excerpt(name),
                    excerpt(words.get(twin))
                )));
            }
            if number != name {
                self.lease.grow(number.len() + 2 * size_of::<(String, u32)>())?;
                self.respelled.insert(number.into_owned(), words.len() as u32);
            }
        }
        Ok(words.push(name, self.budget)?)
    }

    fn numbers_as_words(&mut self) -> Result<Words, Stop> {
        let mut words = Words::new(self.budget);
        let mut meter = self.budget.meter("edges");
        for end in self.edges.iter_mut().flat_map(|(from, to)| [from, to]) {
            meter.advance(1)?;
            let name = end.to_string();
            *end = words.find(&name).map_or_else(|| words.push(&name, self.budget), Ok)?;
        }
        Ok(words)
    }

    /// Replaces each number by its place among those used, so that gaps take no memory.
    fn renumber(&mut self, declared: Option<Declared>) -> Result<Numbers, Stop> {
        let (mut lease, mut scratch) = (self.budget.lease(), self.budget.lease());
        let mut meter = self.budget.meter("edges");
        let (low, high) = self.span().unwrap_or_default();
        let ends = self.edges.iter().flat_map(|&(from, to)| [from, to]);
        let mut used = Vec::new();
        // One bit for each number, with a running count for each 64: 12 bytes a block.
        let block_count = (high - low) as usize / 64 + 1;
        if block_count <= self.edges.len() {
            scratch.resize(12 * block_count)?;
            let locate =
                |number: u32| ((number - low) as usize / 64, 1u64 << ((number - low) % 64));
            let mut blocks = vec![0u64; block_count];
            ends.map(locate).for_each(|(block, bit)| blocks[block] |= bit);
            let count = blocks.iter().map(|block| block.count_ones() as usize).sum::<usize>();
            lease.resize(4 * count)?;
            used.reserve_exact(count);
            let mut before = Vec::with_capacity(block_count);
            for (index, mut block) in (0u32..).zip(blocks.iter().copied()) {
                before.push(used.len() as u32);
                while block != 0 {
                    used.push(low + 64 * index + block.trailing_zeros());
                    block &= block - 1;
                }
            }
            for end in self.edges.iter_mut().flat_map(|(from, to)| [from, to]) {
                meter.advance(1)?;
                let (block, bit) = locate(*end);
                *end = before[block] + (blocks[block] & (bit - 1)).count_ones();
            }
        } else {
            lease.resize(8 * self.edges.len())?;
            used.reserve_exact(2 * self.edges.len());
            used.extend(ends);
            used.sort_unstable();
            used.dedup();
            used.shrink_to_fit();
            lease.resize(4 * used.len())?;
            for end in self.edges.iter_mut().flat_map(|(from, to)| [from, to]) {
                meter.advance(1)?;
                *end = used.partition_point(|number| number < end) as u32;
            }
        }
        Ok(Numbers { used, declared, _lease: lease })
    }
}
