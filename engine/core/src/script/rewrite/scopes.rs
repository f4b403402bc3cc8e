//! Which function owns each local variable, as a script is walked from top to bottom.

use std::collections::HashMap;

use full_moon::ast::Block;

/// Functions are counted by depth, with the file itself at 0.
#[derive(Default)]
pub struct Scopes {
    blocks: Vec<Scope>,
    /// Parameters and loop variables, by the address of the block that they belong to.
    pending: HashMap<*const Block, Scope>,
}

#[derive(Default)]
struct Scope {
    names: Vec<String>,
    is_function: bool,
    is_repeated: bool,
}

impl Scopes {
    pub fn announce(&mut self, block: &Block, names: Vec<String>, is_function: bool) {
        let scope = self.pending.entry(block).or_default();
        scope.names.extend(names);
        scope.is_function = is_function;
    }

    /// The same for the block of a `repeat`, whose locals last through its test.
    pub fn announce_repeat(&mut self, block: &Block) {
        self.pending.entry(block).or_default().is_repeated = true;
    }

    pub fn enter(&mut self, block: &Block) {
        self.blocks.push(self.pending.remove(&std::ptr::from_ref(block)).unwrap_or_default());
    }

    pub fn leave(&mut self) {
        self.blocks.pop_if(|scope| !scope.is_repeated);
    }

    pub fn leave_repeat(&mut self) {
        self.blocks.pop();
    }

    pub fn declare(&mut self, name: String) {
        if let Some(scope) = self.blocks.last_mut() {
            scope.names.push(name);
        }
    }

    pub fn depth(&self) -> usize {
        depth(&self.blocks)
    }

    /// The depth of the function that declared a name, or none for a global.
    pub fn owner(&self, name: &str) -> Option<usize> {
        let index = self.blocks.iter().rposition(|scope| scope.names.iter().any(|known| known == name))?;
        Some(depth(&self.blocks[..=index]))
    }
}

fn depth(blocks: &[Scope]) -> usize {
    blocks.iter().filter(|scope| scope.is_function).count()
}
