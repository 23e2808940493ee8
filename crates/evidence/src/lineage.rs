//! Whether an item is an origin of its own, or one that the record has already.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use checks::{Item, Observer, Record, Target};
use record::{Lineage, LineageVerification, given};
use text::WordPairs;

use crate::recheck::reference::Reference;
use crate::store::snapshots;
use crate::{Workspace, role};

/// Gives `item`, whose text if it is from the web is `web_text`, its lineage among `earlier`.
pub(crate) fn trace(
    item: &mut Item<'_>,
    web_text: Option<&str>,
    earlier: &[Item<'_>],
    workspace: &Workspace,
) {
    let observer = workspace.observer(None);
    let ours = files(item, workspace);
    let same_source = |other: &&Item<'_>| {
        let same_group = given(&other.independence_group)
            .is_some_and(|group| group.eq_ignore_ascii_case(&item.source));
        same_group
            || record::is_same_origin(&item.source, &other.source)
            || files(other, workspace)
                .iter()
                .any(|file| ours.contains(file) || counts_over(item, file))
            || ours.iter().any(|file| counts_over(other, file))
    };
    // A copy stays a copy when its original has changed, so superseded items are compared too.
    let mut others: Vec<_> =
        earlier.iter().filter(|other| role::expected(other).is_some()).collect();
    others.sort_by_key(|other| other.is_superseded());
    let name = |other: &Item<'_>| other.source.to_string();

    let found = if let Some(other) = others.iter().copied().find(same_source) {
        match other.lineage {
            Lineage::Derived => Some((
                other,
                Lineage::Derived,
                other.lineage_verification,
                given(&other.lineage_basis).unwrap_or_default().to_owned(),
            )),
            // Nothing was known of that one, so what is known of this one stands.
            Lineage::Unknown if item.lineage == Lineage::Independent => None,
            _ => Some((
                other,
                Lineage::Shared,
                LineageVerification::Verified,
                format!("the same source as {}", name(other)),
            )),
        }
    } else if let Some(other) = others.iter().copied().find(|other| {
        item.source_identity.is_some() && other.source_identity == item.source_identity
    }) {
        Some((
            other,
            Lineage::Derived,
            LineageVerification::Verified,
            format!("the same digest as {}", name(other)),
        ))
    } else {
        let text = || web_text.map(str::to_owned).or_else(|| text(item, &observer, workspace));
        let pairs = if others.is_empty() { None } else { text().as_deref().map(WordPairs::of) };
        let copied = |other: &&Item<'_>| {
            pairs.as_ref().is_some_and(|pairs| {
                self::text(other, &observer, workspace)
                    .is_some_and(|text| pairs.is_near_copy_of(&WordPairs::of(&text)))
            })
        };
        let other = others.iter().copied().find(copied);
        other.map(|other| {
            (
                other,
                Lineage::Derived,
                LineageVerification::Heuristic,
                format!("nearly the same text as {}", name(other)),
            )
        })
    };
    if let Some((other, lineage, verification, basis)) = found {
        item.independence_group =
            Some(given(&other.independence_group).unwrap_or(&other.source).to_owned().into());
        (item.lineage, item.lineage_verification, item.lineage_basis) =
            (lineage, verification, Some(basis.into()));
    }
}

/// The lineage of an item that is alone: independent if it was observed directly, or the author
/// says why.
pub(crate) fn begin(item: &mut Item<'_>, asserted: Option<&str>) {
    let basis = match (item.check.as_deref().map(|check| check.target()), asserted) {
        (Some(Target::Url(_)) | None, asserted) => {
            asserted.map(|basis| format!("asserted by the author: {basis}"))
        }
        (Some(Target::Path(_)), _) => Some("onrecord read this source directly".to_owned()),
        (Some(Target::Command(_) | Target::Git(_)), _) => {
            Some("onrecord ran this command directly".to_owned())
        }
    };
    (item.lineage, item.lineage_verification) = match basis {
        Some(_) => (Lineage::Independent, LineageVerification::Verified),
        None => (Lineage::Unknown, LineageVerification::Unknown),
    };
    item.independence_group.get_or_insert_with(|| item.source.clone());
    item.lineage_basis = basis.map(Into::into);
}

/// Leaves one independent supporter in each group, as supporters come and go.
pub(crate) fn keep_one_origin_per_group(record: &mut Record<'_>) {
    let group = |item: &Item<'_>| given(&item.independence_group).map(str::to_lowercase);
    let typed = record.evidence.iter().filter(|item| item.check.is_none() && item.is_independent());
    let mut represented: HashSet<_> = typed.map(group).collect();
    for item in
        record.evidence.iter_mut().filter(|item| item.check.is_some() && item.is_independent())
    {
        if !represented.insert(group(item)) {
            (item.lineage, item.lineage_basis) =
                (Lineage::Shared, Some("the same source as an earlier item".to_owned().into()));
        }
    }
    for item in
        record.evidence.iter_mut().filter(|item| item.supports() && item.lineage == Lineage::Shared)
    {
        let is_local =
            item.check.as_deref().is_some_and(|check| !matches!(check.target(), Target::Url(_)));
        if is_local && represented.insert(group(item)) {
            begin(item, None);
        }
    }
}

/// Whether `item` is a count that takes in `file`.
fn counts_over(item: &Item<'_>, file: &Path) -> bool {
    let Some(glob) = item.check.as_deref().and_then(|check| check.counted_files()) else {
        return false;
    };
    checks::selector(&format!("./{glob}")).is_ok_and(|glob| glob.is_match(file))
}

/// The file that an item's span is from.
fn file(item: &Item<'_>, workspace: &Workspace) -> Option<PathBuf> {
    let found_in = item.place.as_ref().and_then(|place| place.file.as_deref());
    match (found_in, item.check.as_deref()) {
        (Some(file), _) => Some(file.into()),
        (None, None) => Reference::of(item, workspace).map(|reference| reference.path),
        (None, Some(check)) if check.counted_files().is_some() => None,
        (None, Some(check)) => match check.target() {
            Target::Path(path) => Some(path.to_owned()),
            _ => None,
        },
    }
}

/// The files behind an item, without links. A command that is given a file is taken to repeat it.
pub(crate) fn files(item: &Item<'_>, workspace: &Workspace) -> Vec<PathBuf> {
    let named = match item.check.as_deref().map(|check| check.target()) {
        Some(Target::Command(words)) => {
            let folder = Path::new(item.working_folder.as_deref().unwrap_or_default());
            words.iter().skip(1).map(|word| folder.join(word)).collect()
        }
        _ => Vec::from_iter(file(item, workspace)),
    };
    let real = named.iter().filter_map(|path| workspace.sandbox.locate(path).ok());
    real.filter(|path| workspace.root().join(path).is_file()).collect()
}

fn text(item: &Item<'_>, observer: &Observer, workspace: &Workspace) -> Option<String> {
    match &item.snapshot {
        Some(digest) => snapshots::read(workspace, digest).ok(),
        None => observer.document_text(file(item, workspace)?.to_str()?),
    }
}
