//! Where images, sounds and 3D models are looked for.

use std::io::Read;

use faunarium_content::ASSETS;

use super::Library;
use super::folder::{Folder, checked, current_folder};
use super::library::{project_roots, whole_file};
use super::plugins;
use crate::base::{Error, Result, Source};
use crate::schema::Picture;

impl Library {
    /// `from` names the script that asks for it, or is empty for the scenario.
    pub fn image(&mut self, name: &str, from: &str) -> Result<Source> {
        self.find_asset("image", name, from, whole_file)
            .and_then(|(shown, bytes)| Picture::source(shown, &bytes))
    }

    pub fn asset(&mut self, name: &str, from: &str) -> Result<Source> {
        self.find_asset("file", name, from, |shown, file, size| Source::read_binary(shown, file, size))
    }

    fn find_asset<T>(
        &mut self,
        what: &str,
        name: &str,
        from: &str,
        read: fn(String, &mut dyn Read, usize) -> std::io::Result<T>,
    ) -> Result<T> {
        let (file, folders) = (checked(name)?, self.asset_folders(from));
        for folder in &folders {
            if let Some(found) = self.read_with(folder, &file, read)? {
                return Ok(found);
            }
        }
        let subfolder = file.rsplit_once('/').map_or("sprites", |(folder, _)| folder);
        let within = |folder: &Folder| {
            let inner = folder.join(subfolder).map(|inner| inner.entries()).unwrap_or_default();
            inner.into_iter().map(|name| format!("{subfolder}/{name}")).chain(folder.entries())
        };
        let ending = |name: &str| name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
        let alike: Vec<String> = folders
            .iter()
            .flat_map(within)
            .filter(|known| {
                ending(known) == ending(name)
                    || what == "image" && ending(known).is_some_and(|end| end == "svg" || end == "png")
            })
            .collect();
        let error = Error::new(format!("there is no {what} `{name}`"))
            .note("it was looked for beside the script and the scenario, in their `assets` folders, and among the built-ins");
        Err(match alike.iter().find(|known| known.rsplit('/').next() == Some(&file)) {
            Some(qualified) => error.with_hint(format!("did you mean `{qualified}`?")),
            None => error.suggest(name, alike),
        })
    }

    fn asset_folders(&self, from: &str) -> Vec<Folder> {
        let script = Some(current_folder().join(from)).filter(|script| script.is_file());
        let beside = script.and_then(|script| dunce::canonicalize(script.parent()?).ok());
        let plugin = beside.as_deref().and_then(plugins::around);
        let mut folders: Vec<Folder> = beside.iter().map(|folder| Folder::within(folder, "")).collect();
        folders.extend(plugin.map(|plugin| Folder::within(&plugin, "assets")));
        folders.push(self.home().clone());
        folders.extend(
            self.folder().into_iter().flat_map(project_roots).map(|root| Folder::within(&root, "assets")),
        );
        folders.push(Folder::BuiltIn { folder: &ASSETS, label: "assets" });
        folders
    }
}
