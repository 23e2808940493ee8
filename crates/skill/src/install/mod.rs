//! Writes the skill or a plugin into a folder, or takes it out again, and loses nothing that was there.

mod backup;
mod remove;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use diagnostics::wording::counted;
use text::Sha256;

pub use self::remove::uninstall;
use crate::folder::{self, Folder};
use crate::manifest::{self, Manifest, Writer};
use crate::{NAME, SKILL_MD, VERSION, discovery, error_at, home};

/// How many of the files in the way are named.
const NAMED: usize = 5;

/// The text of each file of the skill, by its path from the folder.
pub type Files = BTreeMap<String, String>;

#[derive(Debug)]
pub struct Destination {
    /// The skill's own folder.
    pub folder: PathBuf,
    /// The host's home, among whose skills no second one may have our name.
    pub home: Option<PathBuf>,
}

#[derive(Debug)]
pub enum Installation {
    /// Nothing was written. Each sentence says what is in the way.
    Refused(Vec<String>),
    Done {
        /// The release that was there before, if one of ours was.
        earlier: Option<String>,
        /// What was in the way, and where it is now.
        backups: Vec<(PathBuf, PathBuf)>,
    },
}

/// What `install` would refuse to lose in the folder, so that several can be installed or none.
pub fn obstacles(files: &Files, root: &Path) -> Vec<String> {
    let earlier = Manifest::read(root);
    let ours = earlier
        .as_ref()
        .ok()
        .and_then(Option::as_ref)
        .filter(|it| it.written_by == Writer::Install);
    let foreign_files = foreign_files(root, &manifest_of(files), ours, earlier.is_ok());
    if foreign_files.is_empty() { Vec::new() } else { refusal(root, &foreign_files, &[]) }
}

/// With `force`, what is in the way is moved to a backup first.
pub fn install(files: &Files, site: &Destination, force: bool) -> io::Result<Installation> {
    let root = &anchored(&site.folder).map_err(|error| error_at(&site.folder, error))?;
    let (manifest, is_skill) = (manifest_of(files), files.contains_key(SKILL_MD));
    let earlier = Manifest::read(root);
    let is_readable = earlier.is_ok();
    let mut earlier = earlier.ok().flatten().filter(|it| it.written_by == Writer::Install);

    let foreign_files = foreign_files(root, &manifest, earlier.as_ref(), is_readable);
    let trees = site.home.as_deref().map(home::hermes_skill_folders).unwrap_or_default();
    let is_loaded = is_skill && trees.iter().any(|tree| discovery::is_within(root, tree));
    let mut namesakes = if is_loaded { discovery::named(&trees, NAME) } else { Vec::new() };
    namesakes.retain(|other| !discovery::is_within(other, root));

    if let Some(why) = immovable(root, is_skill && !foreign_files.is_empty(), &namesakes, &trees) {
        return Ok(Installation::Refused(vec![why]));
    }
    if !force && (!foreign_files.is_empty() || !namesakes.is_empty()) {
        return Ok(Installation::Refused(refusal(root, &foreign_files, &namesakes)));
    }

    if !foreign_files.is_empty() {
        earlier = None;
        namesakes.insert(0, root.clone());
    }
    let keep = |path: PathBuf| backup::keep(&path, site).map(|kept| (path, kept));
    let backups: Vec<_> = namesakes.into_iter().map(keep).collect::<io::Result<_>>()?;
    write(files, root, &manifest, earlier.as_ref()).map_err(|error| match backups.first() {
        Some((_, kept)) => {
            io::Error::other(format!("{error}; what was there is in {}", kept.display()))
        }
        None => error,
    })?;
    Ok(Installation::Done { earlier: earlier.and_then(|it| it.onrecord_version), backups })
}

/// A skill's files with their manifest, as part of a plugin.
pub fn nested(skill: Files, folder: &str) -> io::Result<Files> {
    let manifest = (manifest::FILE.to_owned(), manifest_of(&skill).text()?);
    Ok(skill
        .into_iter()
        .chain([manifest])
        .map(|(name, text)| (format!("{folder}/{name}"), text))
        .collect())
}

fn manifest_of(files: &Files) -> Manifest {
    let digests = files.iter().map(|(name, text)| (name.clone(), text::sha256(text))).collect();
    Manifest::new(Writer::Install, Some(VERSION.to_owned()), digests)
}

/// The manifest comes last. Until then each file is of the old release or of the new one, so an
/// install that was interrupted can simply be run again.
fn write(files: &Files, root: &Path, new: &Manifest, old: Option<&Manifest>) -> io::Result<()> {
    for (name, text) in files.iter().rev() {
        folder::write(&root.join(name), text)?;
    }
    let folder = Folder::open(root).map_err(|fault| error_at(root, fault))?;
    for (name, _) in folder.entries() {
        if !files.contains_key(&name) && old.is_some_and(|old| old.files.contains_key(&name)) {
            let file = root.join(name);
            fs::remove_file(&file).map_err(|error| error_at(&file, error))?;
        }
    }
    new.write(root)
}

/// The files at `root` that neither release shipped as they are, and that would so be lost.
fn foreign_files(
    root: &Path,
    new: &Manifest,
    old: Option<&Manifest>,
    has_no_other_manifest: bool,
) -> Vec<String> {
    let folder = match Folder::open(root) {
        Ok(folder) if root.is_dir() => folder,
        _ if root.symlink_metadata().is_err() => return Vec::new(),
        _ => return vec!["it is not a folder".to_owned()],
    };
    let is_shipped = |name: &String| {
        let has = |digest: &Sha256| manifest::has_digest(&root.join(name), digest).unwrap_or(false);
        [new].into_iter().chain(old).filter_map(|manifest| manifest.files.get(name)).any(has)
    };
    let is_ours = |(name, state): &folder::Entry| {
        state.is_ok()
            && if name == manifest::FILE { has_no_other_manifest } else { is_shipped(name) }
    };
    folder.entries().into_iter().filter(|entry| !is_ours(entry)).map(|(name, _)| name).collect()
}

/// `path` in a form that stays right when the working folder is moved, with no slash at its end
/// that would have a link followed.
fn anchored(path: &Path) -> io::Result<PathBuf> {
    let mut anchored = PathBuf::new();
    for step in std::path::absolute(path)?.components() {
        anchored.push(step);
        if step == Component::ParentDir {
            anchored = anchored.canonicalize()?;
        }
    }
    Ok(anchored)
}

/// What not even `--force` moves: a slip such as `--dir ~/.hermes/skills` or `--dir .` must not carry
/// off a tree, and a folder that Hermes merely reads may be a whole team's.
fn immovable(
    root: &Path,
    is_taken: bool,
    namesakes: &[PathBuf],
    trees: &[PathBuf],
) -> Option<String> {
    let is_worked_in = !root.join(SKILL_MD).exists() && discovery::is_within(Path::new("."), root);
    if root.ends_with("skills")
        || trees.iter().any(|tree| discovery::is_within(tree, root))
        || (is_taken && (is_worked_in || holds_a_skill(root)))
    {
        let (root, own) = (root.display(), root.join(NAME));
        return Some(format!(
            "{root} is not one skill's folder; name the skill's own, such as {}",
            own.display()
        ));
    }
    namesakes.iter().find_map(|other| {
        let why = if holds_a_skill(other) {
            "and other skills within it; rename it"
        } else if !discovery::is_within(other, trees.first()?) {
            "in one of the external_dirs; remove it, or give it as --dir"
        } else {
            return None;
        };
        Some(format!("{} has the same name, {why}", other.display()))
    })
}

fn holds_a_skill(folder: &Path) -> bool {
    let mut found = discovery::files(folder, |name| name == SKILL_MD).flatten();
    folder.is_dir() && found.any(|file| file.parent() != Some(folder))
}

fn refusal(root: &Path, foreign_files: &[String], namesakes: &[PathBuf]) -> Vec<String> {
    let mut named = foreign_files.iter().take(NAMED).cloned().collect::<Vec<_>>().join(", ");
    if foreign_files.len() > NAMED {
        named += &format!(" and {}", counted((foreign_files.len() - NAMED) as u64, "other file"));
    }
    let changed = (!foreign_files.is_empty())
        .then(|| format!("{} is not as onrecord installed it: {named}", root.display()));
    let twins = namesakes.iter().map(|other| format!("{} has the same name", other.display()));
    let remedy = "--force moves what is in the way to a backup".to_owned();
    changed.into_iter().chain(twins).chain([remedy]).collect()
}
