//! Where a model's files are looked for. Nothing is loaded from anywhere else.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use faunarium_content::{SCENARIOS, SPECIES};

use super::folder::{
    Folder, checked, current_folder, differs_in_case, display_path, is_relative, is_within, scripts_in,
    unreadable, with_forward_slashes,
};
use super::plugins::{self, MANIFEST, Plugins};
use crate::base::{Error, Limits, Result, Source, file_kind};

const SCENARIO_FILES: [&str; 2] = ["scenario.yaml", "scenario.yml"];

/// What a program has given in place of files beside the scenario, by their names.
pub type GivenFiles = BTreeMap<String, Arc<[u8]>>;

#[derive(Clone, Debug)]
pub struct Library {
    /// The scenario's own folder, and its file there.
    home: Folder,
    file: String,
    limits: Limits,
    /// Every path on disk that has been looked at, whether or not a file was there.
    looked_at: BTreeSet<PathBuf>,
    /// Text that an editor has not yet saved, which stands for the scenario's file.
    pub draft: Option<String>,
    /// The same for other files. One with a built-in species' name need have no file.
    pub draft_files: Vec<Source>,
    pub given: GivenFiles,
}

fn built_in_scenarios() -> Vec<String> {
    SCENARIOS.dirs().map(|folder| folder.path().to_string_lossy().into_owned()).collect()
}

/// The built-in scenarios, and those of the project around the current folder.
pub fn scenario_names() -> BTreeSet<String> {
    let folders = project_roots(&current_folder()).filter_map(|root| root.join("scenarios").read_dir().ok());
    let names = folders.flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let qualified = Library::here(Limits::default()).plugins().into_iter().flat_map(|(plugin, path)| {
        let scenarios = Folder::within(&path, "scenarios").entries();
        scenarios.into_iter().map(move |name| format!("{plugin}/{name}"))
    });
    names.chain(qualified).chain(built_in_scenarios()).collect()
}

impl Library {
    /// `wanted` is a file, a folder that holds `scenario.yaml`, or a scenario's name.
    pub fn locate(wanted: &Path, limits: Limits) -> Result<Self> {
        let in_folder =
            |folder: PathBuf| SCENARIO_FILES.iter().map(|file| folder.join(file)).find(|path| path.is_file());
        let name = wanted.to_str().filter(|name| is_relative(name));
        let in_project = |name| {
            project_roots(&current_folder()).find_map(|root| in_folder(root.join("scenarios").join(name)))
        };
        let in_plugin = |name: &str| {
            let (plugin, scenario) = name.split_once('/')?;
            in_folder(Self::here(limits).plugins().get(plugin)?.join("scenarios").join(scenario))
        };
        let on_disk = if wanted.is_file() { Some(wanted.to_owned()) } else { in_folder(wanted.to_owned()) };
        let (home, file) = match (
            on_disk.or_else(|| name.and_then(in_project)).or_else(|| name.and_then(in_plugin)),
            name.and_then(|name| SCENARIOS.get_dir(name)),
        ) {
            (Some(path), _) => {
                let path = dunce::canonicalize(&path).map_err(|error| unreadable(&path, &error))?;
                let folder = path.parent().unwrap_or(&path).to_owned();
                (
                    Folder::Disk { root: folder.clone(), path: folder },
                    path.file_name().unwrap_or_default().to_string_lossy().into(),
                )
            }
            (None, Some(folder)) => {
                (Folder::BuiltIn { folder, label: "scenarios" }, SCENARIO_FILES[0].to_owned())
            }
            (None, None) => return Err(no_scenario(wanted)),
        };
        Ok(Self { home, file, ..Self::here(limits) })
    }

    /// The same, where `wanted` may also be one of the given files.
    pub fn with_given(wanted: &Path, given: GivenFiles, limits: Limits) -> Result<Self> {
        let library = match wanted.to_str().filter(|name| given.contains_key(*name)) {
            Some(name) => Self { file: name.to_owned(), ..Self::here(limits) },
            None => Self::locate(wanted, limits)?,
        };
        Ok(Self { given, ..library })
    }

    /// What a scenario in the current folder would see.
    pub fn here(limits: Limits) -> Self {
        let home = Folder::Disk { path: current_folder(), root: current_folder() };
        Self {
            home,
            file: SCENARIO_FILES[0].to_owned(),
            limits,
            looked_at: BTreeSet::new(),
            draft: None,
            draft_files: Vec::new(),
            given: GivenFiles::new(),
        }
    }

    /// The scripts in every `species` folder and its subfolders, but for modules and tests.
    pub fn species_names(&self) -> BTreeSet<String> {
        let own = self.script_folders().into_iter().skip(1).map(|folder| (String::new(), folder));
        let plugins = self
            .plugins()
            .into_iter()
            .map(|(name, path)| (format!("{name}/"), Folder::within(&path, "species")));
        let mut names = BTreeSet::new();
        for (prefix, folder) in own.chain(plugins) {
            names.extend(scripts_in(&folder).iter().map(|script| format!("{prefix}{script}")));
            for subfolder in folder.entries().iter().filter(|name| !["lib", "tests"].contains(&name.as_str()))
            {
                let scripts = folder.join(subfolder).into_iter().flat_map(|inner| scripts_in(&inner));
                names.extend(scripts.map(|script| format!("{prefix}{subfolder}/{script}")));
            }
        }
        names
    }

    fn plugin_folders(&self) -> Vec<PathBuf> {
        plugins::folders(self.folder().into_iter().flat_map(project_roots))
    }

    fn plugins(&self) -> Plugins {
        plugins::find(&self.plugin_folders(), self.folder().and_then(plugins::around))
    }

    pub fn check_plugin(folder: &Path, limits: Limits) -> Result<()> {
        plugins::check_manifest(Self::locate(&folder.join(MANIFEST), limits)?.scenario()?, &limits)
    }

    pub(super) fn home(&self) -> &Folder {
        &self.home
    }

    /// The scenario's own folder, unless it is built in.
    pub fn folder(&self) -> Option<&Path> {
        match &self.home {
            Folder::Disk { path, .. } => Some(path),
            Folder::BuiltIn { .. } => None,
        }
    }

    /// The folders that have been looked in. For one that is missing, the nearest above it, unless
    /// that is above the scenario's own.
    pub fn folders_to_watch(&self) -> Vec<PathBuf> {
        let existing = |path: &PathBuf| {
            let folder = path.ancestors().skip(1).find(|folder| folder.is_dir())?;
            let is_above_home = self.folder().is_some_and(|home| home != folder && home.starts_with(folder));
            (!is_above_home).then(|| folder.to_owned())
        };
        let plugin_folders = self.plugin_places().into_iter().filter(|folder| folder.is_dir());
        let all = self.looked_at.iter().filter_map(existing).chain(plugin_folders);
        all.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Every path whose time or size could tell of a change to the model, whether or not anything is there.
    pub fn paths_to_poll(&self) -> Vec<PathBuf> {
        self.looked_at.iter().cloned().chain(self.plugin_places()).collect()
    }

    /// A plugin may be dropped onto any of these folders, and its files may arrive after its folder.
    fn plugin_places(&self) -> BTreeSet<PathBuf> {
        let folders = self.plugin_folders();
        let dropped =
            folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten().map(|entry| entry.path());
        dropped.flat_map(|plugin| [plugin.join("species"), plugin]).chain(folders.clone()).collect()
    }

    pub fn scenario(&mut self) -> Result<Source> {
        let file = self.file.clone();
        let source = self.beside(&file)?;
        Ok(Source { text: self.draft.clone().unwrap_or(source.text), ..source })
    }

    /// A file in or under the scenario's own folder.
    pub fn beside(&mut self, file: &str) -> Result<Source> {
        let found = self.read(&self.home.clone(), &checked(file)?)?;
        found.ok_or_else(|| {
            let is_alike = |known: &String| {
                Path::new(known).extension() == Path::new(file).extension() && *known != self.file
            };
            Error::new(format!("there is no file `{file}`"))
                .suggest(file, self.home.entries().into_iter().filter(is_alike).collect::<BTreeSet<_>>())
                .note(format!("it was looked for in {}", self.home.shown()))
        })
    }

    /// `name` may have folders before it and `.lua` after.
    pub fn script(&mut self, name: &str) -> Result<Source> {
        let stem = checked(name.strip_suffix(".lua").unwrap_or(name))?;
        let plugin =
            stem.split_once('/').and_then(|(plugin, rest)| Some((self.plugins().remove(plugin)?, rest)));
        let folders = self.script_folders();
        for folder in &folders {
            // Plugins come after the model's own folders, and before the built-ins.
            if let (Folder::BuiltIn { label: "species", .. }, Some((plugin, rest))) = (folder, &plugin)
                && let Some(source) = self.in_plugin(plugin, rest)?
            {
                return Ok(source);
            }
            if let Some(source) = self.read(folder, &format!("{stem}.lua"))? {
                return Ok(source);
            }
        }
        if let Some(source) = self.of_another_scenario(&stem)? {
            return Ok(source);
        }
        let is_meant = |known: &String| known.rsplit('/').next() == stem.rsplit('/').next();
        if let Some(qualified) = self.species_names().into_iter().find(is_meant) {
            return Err(Error::new(format!("there is no script `{stem}.lua`"))
                .with_hint(format!("did you mean `{qualified}`?")));
        }
        if let Some(kind) = file_kind::of(name, b"") {
            return Err(file_kind::mismatch(name, kind, "a Lua script"));
        }
        let (subfolder, file) = stem.rsplit_once('/').map_or(("", &*stem), |(folder, file)| (folder, file));
        let near = folders.iter().filter_map(|folder| folder.join(subfolder));
        let near = near
            .chain(plugin.map(|(plugin, _)| Folder::within(&plugin, "species")))
            .flat_map(|folder| scripts_in(&folder));
        let places: Vec<String> =
            folders.iter().filter(|folder| folder.exists()).map(Folder::shown).collect();
        Err(Error::new(format!("there is no script `{stem}.lua`"))
            .suggest(file, near.collect::<BTreeSet<_>>())
            .note(format!("it was looked for in {}, and plugins", places.join(", "))))
    }

    /// `SCENARIO/FILE`: a script from the folder of one of the project's scenarios, or of a built-in one.
    fn of_another_scenario(&mut self, stem: &str) -> Result<Option<Source>> {
        let own =
            self.folder().into_iter().flat_map(project_roots).map(|root| Folder::within(&root, "scenarios"));
        let folders: Vec<Folder> =
            own.chain([Folder::BuiltIn { folder: &SCENARIOS, label: "scenarios" }]).collect();
        let mut found = folders
            .iter()
            .filter(|_| stem.contains('/'))
            .map(|folder| self.read(folder, &format!("{stem}.lua")));
        found.find_map(Result::transpose).transpose()
    }

    /// `from` names the script that requires it. A plugin's scripts look in that plugin first.
    pub fn module(&mut self, name: &str, from: &str) -> Result<Source> {
        let plugin =
            current_folder().join(from).parent().filter(|folder| folder.is_dir()).and_then(plugins::around);
        let own = plugin.map(|plugin| self.in_plugin(&plugin, &checked(name)?)).transpose()?.flatten();
        own.map_or_else(|| self.script(name), Ok)
    }

    fn in_plugin(&mut self, plugin: &Path, stem: &str) -> Result<Option<Source>> {
        let (top, file) = (Folder::within(plugin, ""), format!("{stem}.lua"));
        if let Some(manifest) = self.read(&top, MANIFEST)? {
            plugins::check_manifest(manifest, &self.limits)?;
        }
        match self.read(&Folder::within(plugin, "species"), &file)? {
            None if stem.starts_with("lib/") => self.read(&top, &file),
            found => Ok(found),
        }
    }

    fn script_folders(&self) -> Vec<Folder> {
        let mut folders = vec![self.home.clone()];
        match &self.home {
            Folder::Disk { path, .. } => {
                folders.extend(
                    project_roots(path).map(|root| Folder::Disk { path: root.join("species"), root }),
                );
            }
            built_in => folders.extend(built_in.join("species")),
        }
        folders.push(Folder::BuiltIn { folder: &SPECIES, label: "species" });
        folders
    }

    fn read(&mut self, folder: &Folder, file: &str) -> Result<Option<Source>> {
        let found = self.read_bytes(folder, file)?;
        let new = matches!(folder, Folder::BuiltIn { label: "species", .. })
            .then(|| format!("{}species/{file}", Source::BUILT_IN));
        let name = found.as_ref().map(|(name, _)| name).or(new.as_ref());
        if let Some(draft) = self.draft_files.iter().find(|draft| Some(&draft.name) == name) {
            return Ok(Some(draft.clone()));
        }
        let Some((name, bytes)) = found else { return Ok(None) };
        file_kind::require_text(&name, &bytes)?;
        Ok(Some(Source::decode(name, &bytes)))
    }

    /// A file's name as messages give it, and its contents.
    pub(super) fn read_bytes(&mut self, folder: &Folder, file: &str) -> Result<Option<(String, Vec<u8>)>> {
        self.read_with(folder, file, whole_file)
    }

    /// `read` is given a file's name as messages give it, its contents and its size.
    pub(super) fn read_with<T>(
        &mut self,
        folder: &Folder,
        file: &str,
        read: impl FnOnce(String, &mut dyn Read, usize) -> std::io::Result<T>,
    ) -> Result<Option<T>> {
        if let Some(given) = self.given.get(file).filter(|_| folder.shown() == self.home.shown()) {
            let contents = read(file.to_owned(), &mut &given[..], given.len());
            return contents.map(Some).map_err(|error| unreadable(Path::new(file), &error));
        }
        let (path, root) = match folder {
            Folder::Disk { path, root } => (path.join(file), root),
            Folder::BuiltIn { folder, label } => {
                let Some(found) = folder.get_file(folder.path().join(file)) else { return Ok(None) };
                let name = format!("{}{label}/{}", Source::BUILT_IN, found.path().display());
                let contents = read(name, &mut found.contents(), found.contents().len());
                return contents.map(Some).map_err(|error| unreadable(found.path(), &error));
            }
        };
        self.looked_at.insert(path.clone());
        if !path.is_file() {
            return Ok(None);
        }
        let shown = display_path(&path);
        let real = dunce::canonicalize(&path).map_err(|error| unreadable(&shown, &error))?;
        if differs_in_case(&real, file) {
            return Ok(None);
        }
        if !is_within(&real, root) {
            return Err(Error::new(format!(
                "`{}` is a link that leads out of the model's folders",
                shown.display()
            ))
            .note("copy the file in"));
        }
        // A GeoTIFF may take 8 bytes for each cell of the largest world.
        let is_geotiff = path
            .extension()
            .is_some_and(|end| ["tif", "tiff"].iter().any(|tif| end.eq_ignore_ascii_case(tif)));
        let most = self.limits.file * if is_geotiff { 4 } else { 1 };
        let size = real.metadata().map_or(0, |metadata| metadata.len());
        if size > most << 20 {
            return Err(Error::new(format!("`{}` is larger than {most} MiB", shown.display()))
                .over_limit("file", self.limits.file));
        }
        let name = with_forward_slashes(&shown);
        let contents = std::fs::File::open(&real).and_then(|mut file| read(name, &mut file, size as usize));
        let contents = contents.map_err(|error| unreadable(&shown, &error))?;
        self.looked_at.insert(real);
        Ok(Some(contents))
    }
}

pub(super) fn whole_file(
    name: String,
    file: &mut dyn Read,
    size: usize,
) -> std::io::Result<(String, Vec<u8>)> {
    let mut bytes = Vec::with_capacity(size);
    file.read_to_end(&mut bytes).map(|_| (name, bytes))
}

/// A folder and the two above it. For one deep in a `species` folder, as tests are, that project too.
pub(super) fn project_roots(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let species = folder.ancestors().take(4).skip(2).find(|above| above.ends_with("species"));
    folder
        .ancestors()
        .take(3)
        .chain(species.and_then(Path::parent))
        .map(Path::to_owned)
        .collect::<Vec<_>>()
        .into_iter()
}

fn no_scenario(wanted: &Path) -> Error {
    let shown = wanted.display();
    if wanted.is_dir() {
        return Error::new(format!("the folder `{shown}` has no `scenario.yaml`"))
            .note("name the YAML file, or make a model with `faunarium new DIR`");
    }
    let folder = wanted.parent().filter(|folder| !folder.as_os_str().is_empty());
    let beside =
        folder.unwrap_or(Path::new(".")).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let beside = beside.filter(|path| {
        path.extension().is_some_and(|end| end == "yaml") || path.join(SCENARIO_FILES[0]).is_file()
    });
    let mut choices: Vec<String> =
        beside.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect();
    choices.sort();
    choices.extend(if folder.is_none() { built_in_scenarios() } else { Vec::new() });
    Error::new(format!("there is no file, folder or scenario called `{shown}`"))
        .suggest(&wanted.file_name().unwrap_or_default().to_string_lossy(), choices)
        .note("`faunarium list` shows the scenarios that can be named")
}
