//! The editor's modules import one way.
//!
//! Each file is a module. It depends on the modules that it declares, and on each module that it names
//! through `crate::` or `super::`, in a `use`, an expression, a type or a macro. To name `a::b` from outside
//! `a` is to depend on `a` too. So a file cannot import from its parent, nor two folders from each other.
//! A call of a method names no module, and is not seen.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

/// The names that lead to a module from the crate's root.
type ModulePath = Vec<String>;

/// Gathers the paths that one file names, each from the crate's root.
struct PathCollector {
    /// The file's module, or one that is written inside it.
    scope: ModulePath,
    paths: Vec<ModulePath>,
}

impl PathCollector {
    fn add(&mut self, segments: &[String]) {
        let supers = segments.iter().take_while(|segment| *segment == "super").count();
        if segments.first().is_some_and(|first| first == "crate") {
            self.paths.push(segments[1..].to_vec());
        } else if supers > 0 {
            let base = &self.scope[..self.scope.len() - supers];
            self.paths.push([base, &segments[supers..]].concat());
        }
    }

    fn add_use(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let joined = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.add_use(&joined(&path.ident), &path.tree),
            syn::UseTree::Name(name) => self.add(&joined(&name.ident)),
            syn::UseTree::Rename(rename) => self.add(&joined(&rename.ident)),
            syn::UseTree::Glob(_) => self.add(prefix),
            syn::UseTree::Group(group) => group.items.iter().for_each(|item| self.add_use(prefix, item)),
        }
    }
}

impl Visit<'_> for PathCollector {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.scope.push(module.ident.to_string());
        self.paths.push(self.scope.clone());
        visit::visit_item_mod(self, module);
        self.scope.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: Vec<_> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.add(&segments);
        visit::visit_path(self, path);
    }

    /// `pub(super)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    /// What a macro is given has no grammar, so any names with `::` between them count as a path.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let mut segments = Vec::new();
        let mut colons = 0;
        for token in tokens.clone() {
            if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':') {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                self.add(&std::mem::take(&mut segments));
            }
            match token {
                TokenTree::Ident(name) => segments.push(name.to_string()),
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        self.add(&segments);
    }
}

/// For each module, those that it depends on.
struct Graph(BTreeMap<ModulePath, BTreeSet<ModulePath>>);

impl Graph {
    fn of(sources: &BTreeMap<ModulePath, String>) -> Self {
        let mut graph = BTreeMap::new();
        for (module, text) in sources {
            let mut collector = PathCollector { scope: module.clone(), paths: Vec::new() };
            collector.visit_file(&syn::parse_file(text).unwrap());

            let mut dependencies = BTreeSet::new();
            for path in &collector.paths {
                let prefixes = (0..=path.len()).map(|length| &path[..length]);
                let files: Vec<_> = prefixes.filter(|prefix| sources.contains_key(*prefix)).collect();
                let (target, folders) = files.split_last().unwrap();
                dependencies.insert(target.to_vec());
                let entered = folders.iter().filter(|folder| !module.starts_with(folder));
                dependencies.extend(entered.map(|folder| folder.to_vec()));
            }
            dependencies.remove(module);
            graph.insert(module.clone(), dependencies);
        }
        Self(graph)
    }

    /// A shortest chain of one or more imports from one module to another.
    fn chain(&self, from: &ModulePath, to: &ModulePath) -> Option<String> {
        let mut seen = BTreeSet::new();
        let mut queue = std::collections::VecDeque::from([(from, from.join("::"))]);
        while let Some((module, chain)) = queue.pop_front() {
            for next in self.0[module].iter().filter(|next| seen.insert(*next)) {
                let chain = format!("{chain} -> {}", next.join("::"));
                if next == to {
                    return Some(chain);
                }
                queue.push_back((next, chain));
            }
        }
        None
    }

    fn cycle(&self) -> Option<String> {
        self.0.keys().filter_map(|module| self.chain(module, module)).min_by_key(String::len)
    }
}

fn read_modules(folder: &Path, module: &[String], sources: &mut BTreeMap<ModulePath, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [module, &[name.to_owned()]].concat();
        if path.is_dir() {
            read_modules(&path, &inner, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let own = if ["mod", "lib"].contains(&name) { module.to_vec() } else { inner };
            sources.insert(own, std::fs::read_to_string(&path).unwrap());
        }
    }
}

fn module_path(name: &str) -> ModulePath {
    name.split_terminator("::").map(str::to_owned).collect()
}

fn editor() -> Graph {
    let mut sources = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    Graph::of(&sources)
}

#[test]
fn the_editors_modules_have_no_cycle() {
    assert_eq!(editor().cycle(), None, "move what these share into a module beneath them");
}

#[test]
fn panels_reach_the_simulation_only_through_the_context() {
    let graph = editor();
    let chain = |from, to| graph.chain(&module_path(from), &module_path(to));
    assert!(chain("panels", "context").is_some() && chain("simulation", "context").is_some());
    assert_eq!(chain("panels", "simulation"), None);
    assert_eq!([chain("view2d", "view3d"), chain("view3d", "view2d")], [None, None]);
}

#[test]
fn each_kind_of_cycle_is_found() {
    // `a::y` uses `a::x`, and `b` uses `a::y`. Each case is the text of `a::x`.
    let cycle_with = |x: &str| {
        let files = [
            ("", "mod a; mod b;"),
            ("a", "pub mod x; pub mod y; pub struct Parent;"),
            ("a::x", x),
            ("a::y", "use super::x::X;"),
            ("b", "use crate::a::y::Y;"),
        ];
        Graph::of(&files.into_iter().map(|(name, text)| (module_path(name), text.to_owned())).collect())
            .cycle()
    };
    assert_eq!(cycle_with("pub(super) struct X; mod tests { use super::*; }"), None);

    let siblings = "a::x -> a::y -> a::x";
    for (x, cycle) in [
        ("use super::y::Y;", siblings),
        ("use crate::a::{y::{self as other}};", siblings),
        ("fn f(_: Vec<super::y::Y>) {}", siblings),
        ("fn f() { println!(\"{}\", [crate::a::y::g()]); }", siblings),
        ("mod tests { use super::super::y::*; }", siblings),
        ("use super::Parent;", "a -> a::x -> a"),
        ("use crate::b::B;", "a -> a::x -> b -> a"),
    ] {
        assert_eq!(cycle_with(x).as_deref(), Some(cycle), "{x}");
    }
}
