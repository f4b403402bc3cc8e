//! What people read in place of a name.

#[derive(Clone, Debug, Default)]
pub struct Naming {
    pub label: Option<String>,
    pub unit: Option<String>,
}

impl Naming {
    /// With no label, it is the name with spaces for its underscores.
    pub fn label_for(&self, name: &str) -> String {
        self.label.clone().unwrap_or_else(|| name.replace('_', " "))
    }
}
