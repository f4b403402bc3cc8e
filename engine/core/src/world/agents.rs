//! The agents of a world: which row each has, and which rows are free.

use super::transfers::Transfers;
use super::{Header, RowStore};
use crate::base::{Row, SpeciesId, Vec3};
use crate::schema::Species;
use crate::space::Occupants;

#[derive(Clone, Debug)]
pub struct Agents {
    store: RowStore,
    row_count: usize,
    members: Vec<Vec<Row>>,
    /// By species. It is empty unless someone has changed species since rows were last freed.
    transfers: Vec<Transfers>,
    are_in_order_of_birth: bool,
    living: Vec<usize>,
    dead: Vec<Row>,
    /// By row, only while the dead are freed. It is quicker to read than the rows are.
    has_died: Vec<bool>,
    free: Vec<Row>,
    next_id: u64,
}

impl std::ops::Deref for Agents {
    type Target = RowStore;

    #[inline]
    fn deref(&self) -> &RowStore {
        &self.store
    }
}

impl std::ops::DerefMut for Agents {
    #[inline]
    fn deref_mut(&mut self) -> &mut RowStore {
        &mut self.store
    }
}

impl Agents {
    pub fn new(species: &[Species]) -> Self {
        Self {
            store: RowStore::new(species),
            row_count: 0,
            members: vec![Vec::new(); species.len()],
            transfers: Vec::new(),
            are_in_order_of_birth: true,
            living: vec![0; species.len()],
            dead: Vec::new(),
            has_died: Vec::new(),
            free: Vec::new(),
            next_id: 1,
        }
    }

    /// A store of `row_count` rows that holds these agents, which come in order of id.
    pub fn restored(
        species: &[Species],
        row_count: usize,
        next_id: u64,
        headers: impl Iterator<Item = (Row, Header)>,
    ) -> Self {
        let mut agents = Self { row_count, next_id, ..Self::new(species) };
        agents.store.grow(row_count);
        for (row, header) in headers {
            *agents.header_mut(row) = header;
            agents.store.occupy(row);
            agents.members[usize::from(header.species)].push(row);
            agents.living[usize::from(header.species)] += 1;
        }
        agents.free = (0..row_count as Row).rev().filter(|&row| !agents.is_alive(row)).collect();
        agents.are_in_order_of_birth = agents.in_id_order().is_sorted_by_key(|&row| agents.header(row).born);
        agents
    }

    /// Rows in the store, free ones among them.
    #[inline]
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    pub fn next_id(&self) -> u64 {
        self.next_id
    }

    #[inline]
    pub fn rows_in_use(&self) -> usize {
        self.row_count - self.free.len()
    }

    #[inline]
    pub fn count(&self, species: SpeciesId) -> usize {
        self.living[species]
    }

    /// By species.
    #[inline]
    pub fn counts(&self) -> &[usize] {
        &self.living
    }

    /// Whether a higher id is sure to be no older. A starting age ends that.
    #[inline]
    pub fn are_in_order_of_birth(&self) -> bool {
        self.are_in_order_of_birth
    }

    /// Those who have died since rows were last freed, in order of death.
    #[inline]
    pub fn dead(&self) -> &[Row] {
        &self.dead
    }

    /// The row that the next newcomer will get, unless that is a new one.
    #[inline]
    pub fn next_free_row(&self) -> Option<Row> {
        self.free.last().copied()
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes() + self.row_count * size_of::<Row>()
    }

    /// The row of a living agent.
    pub fn find(&self, id: u64) -> Option<Row> {
        self.find_even_if_dead(id).filter(|&row| self.is_alive(row))
    }

    /// The dead keep their rows until the tick ends.
    pub fn find_even_if_dead(&self, id: u64) -> Option<Row> {
        let among = |members: &[Row]| {
            members.binary_search_by_key(&id, |&row| self.id(row)).ok().map(|found| members[found])
        };
        (0..self.members.len()).find_map(|species| among(self.members(species)))
    }

    /// Those who were born into a species from an id on and still belong to it, and maybe some who have joined it.
    pub fn born_since(&self, species: SpeciesId, first_id: u64) -> impl Iterator<Item = Row> {
        let members = &self.members[species];
        let count = members.iter().rev().take_while(|&&row| self.id(row) >= first_id).count();
        members[members.len() - count..].iter().copied().filter(move |&row| self.species(row) == species)
    }

    /// Orders agents by species, and then by id.
    pub fn canonical_order(&self, row: Row) -> u64 {
        (self.species(row) as u64) << 48 | self.id(row)
    }

    /// Every living agent.
    pub fn in_id_order(&self) -> Vec<Row> {
        let mut rows: Vec<Row> = (0..self.members.len()).flat_map(|species| self.living(species)).collect();
        // A stable sort merges the species' runs, which are sorted already.
        rows.sort_by_key(|&row| self.id(row));
        rows
    }

    #[inline(always)]
    pub(super) fn add(&mut self, species: SpeciesId, position: Vec3, tick: u64) -> Row {
        let row = self.free.pop().unwrap_or_else(|| {
            self.row_count += 1;
            self.store.grow(self.row_count);
            self.row_count as Row - 1
        });
        self.next_free_row().into_iter().for_each(|next| self.store.prefetch_ends(next));
        // Field by field: a whole header is built on the stack first, and read back too soon.
        let header = self.store.header_mut(row);
        (header.position, header.velocity) = (position, Vec3::ZERO);
        (header.id, header.born) = (self.next_id as i64 as f64, tick as i64 as f64);
        (header.generation, header.species, header.alive) = (0, species as u16, 1);
        self.store.occupy(row);
        self.next_id += 1;
        if let Some(transfers) = self.transfers.get_mut(species) {
            transfers.adopt_merged(&mut self.members[species]);
        }
        self.members[species].push(row);
        self.living[species] += 1;
        row
    }

    pub(super) fn set_born(&mut self, row: Row, born: f64) {
        self.store.header_mut(row).born = born;
        self.are_in_order_of_birth = false;
    }

    /// Moves a living agent to another species, with its fields blank.
    pub(super) fn transfer(&mut self, row: Row, species: SpeciesId) {
        let (id, former, header) = (self.id(row), self.species(row), *self.header(row));
        self.store.vacate(row);
        *self.store.header_mut(row) = Header { species: species as u16, ..header };
        self.store.occupy(row);

        self.transfers.resize_with(self.members.len(), Transfers::default);
        self.transfers[former].note(&mut self.members[former], id, None);
        self.transfers[species].note(&mut self.members[species], id, Some(row));
        self.living[former] -= 1;
        self.living[species] += 1;
    }

    /// How many members have been copied on account of changes of species, and would be again after another.
    pub fn recopied_members(&self, species: SpeciesId) -> usize {
        self.transfers.get(species).map_or(0, Transfers::merged_count)
    }

    #[cold]
    fn members_with_transfers(&self, species: SpeciesId) -> &[Row] {
        self.transfers[species].applied_to(&self.members[species], |row| self.id(row))
    }

    fn settle_transfers(&mut self) {
        for species in 0..self.transfers.len() {
            self.members_with_transfers(species);
            self.transfers[species].adopt_merged(&mut self.members[species]);
        }
        self.transfers.clear();
    }

    #[inline]
    pub(super) fn mark_dead(&mut self, row: Row) {
        let header = self.store.header_mut(row);
        header.alive = 0;
        self.living[usize::from(header.species)] -= 1;
        self.dead.push(row);
    }

    pub(super) fn free_dead_rows(&mut self) {
        self.settle_transfers();
        if self.dead.is_empty() {
            return;
        }
        self.has_died.resize(self.row_count, false);
        for &row in &self.dead {
            self.has_died[row as usize] = true;
            self.store.vacate(row);
        }
        for (members, &living) in self.members.iter_mut().zip(&self.living) {
            if members.len() > living {
                // `retain` would branch on each life and death, which nothing predicts.
                let (all, has_died, mut kept) = (&mut members[..], &self.has_died[..], 0);
                for place in 0..all.len() {
                    let row = all[place];
                    all[kept] = row;
                    kept += usize::from(!has_died[row as usize]);
                }
                members.truncate(kept);
            }
        }
        self.dead.iter().for_each(|&row| self.has_died[row as usize] = false);
        self.free.append(&mut self.dead);
    }

    /// Moves each agent to its new row. Nobody may have died since rows were last freed.
    pub(super) fn renumber(&mut self, new_rows: &[Row]) {
        // In place, cycle by cycle: a second store would raise the peak of memory by a third.
        let mut bound_for = new_rows.to_vec();
        for row in 0..bound_for.len() {
            while bound_for[row] as usize != row {
                let other = bound_for[row];
                self.store.swap(row as Row, other);
                bound_for.swap(row, other as usize);
            }
        }
        self.members
            .iter_mut()
            .flatten()
            .chain(&mut self.free)
            .for_each(|row| *row = new_rows[*row as usize]);
    }
}

impl Occupants for Agents {
    #[inline]
    fn members(&self, species: SpeciesId) -> &[Row] {
        if self.transfers.is_empty() { &self.members[species] } else { self.members_with_transfers(species) }
    }

    #[inline]
    fn member_count(&self, species: SpeciesId) -> usize {
        let members = &self.members[species];
        self.transfers.get(species).map_or(members.len(), |transfers| transfers.count(members))
    }

    #[inline]
    fn are_all_alive(&self, species: SpeciesId) -> bool {
        self.members(species).len() == self.living[species]
    }

    #[inline]
    fn living(&self, species: SpeciesId) -> impl Iterator<Item = Row> {
        let members = self.members(species);
        // Most often none has died, and then no row need be read.
        let are_all_alive = self.are_all_alive(species);
        members.iter().copied().filter(move |&row| are_all_alive || self.is_alive(row))
    }

    #[inline]
    fn is_alive(&self, row: Row) -> bool {
        self.header(row).alive != 0
    }

    #[inline]
    fn position(&self, row: Row) -> Vec3 {
        self.header(row).position
    }

    #[inline]
    fn species(&self, row: Row) -> SpeciesId {
        self.header(row).species.into()
    }

    #[inline]
    fn id(&self, row: Row) -> u64 {
        self.header(row).whole_id()
    }
}
