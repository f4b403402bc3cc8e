//! The tree of first parents, as Newick text.

use std::fmt::Write;

use super::{Life, Lineage};

/// Some readers refuse a tree with no branch.
const EMPTY_TREE: &str = "(nobody:0);\n";

enum Task {
    Open(usize),
    Close(usize),
    Comma,
}

impl Lineage {
    /// The living, or else the last to die, and their ancestors, under one nameless root. A branch's length
    /// is the ticks from the parent's birth to the child's, or for a founder, from tick 0.
    pub(crate) fn newick(&self) -> String {
        let lives = self.lives();
        // The living outlast all the dead.
        let end = |life: &Life| life.death.map_or(u64::MAX, |(tick, _)| tick);
        let Some(last) = lives.iter().map(end).max() else { return EMPTY_TREE.to_owned() };
        let needed = self.ancestry(1, |life| end(life) == last);
        let root = lives.len();
        let parent_of = |index: usize| self.position(lives[index].parents[0]);
        let mut children = vec![Vec::new(); root + 1];
        for index in (0..root).filter(|&index| needed[index]) {
            children[parent_of(index).unwrap_or(root)].push(index);
        }
        // A line of descent can be far deeper than the stack.
        let (mut text, mut tasks) = (String::new(), vec![Task::Open(root)]);
        while let Some(task) = tasks.pop() {
            match task {
                Task::Open(node) => {
                    tasks.push(Task::Close(node));
                    for (number, &child) in children[node].iter().rev().enumerate() {
                        tasks.extend((number > 0).then_some(Task::Comma));
                        tasks.push(Task::Open(child));
                    }
                    text.extend((!children[node].is_empty()).then_some('('));
                }
                Task::Comma => text.push(','),
                Task::Close(node) => {
                    text.extend((!children[node].is_empty()).then_some(')'));
                    if let Some(life) = lives.get(node) {
                        let since = parent_of(node).map_or(0, |parent| lives[parent].born);
                        write!(text, "{}:{}", self.label(life), life.born.saturating_sub(since)).ok();
                    }
                }
            }
        }
        text + ";\n"
    }

    /// Readers disagree about quotes, so a label has nothing that needs them.
    fn label(&self, life: &Life) -> String {
        let needs_quotes = |letter: char| !letter.is_alphanumeric() && !"_-./".contains(letter);
        format!("{}_{}", self.name(life.species).replace(needs_quotes, "_"), life.id)
    }
}
