//! The page that leads to the pages of a split.

use minijinja::{Value, context, value::Serde};

use crate::{
    formats::write::IndexEntry,
    render::{
        about::About,
        shell::{Shell, Template},
        text::safe,
    },
    words::{count, thousands},
};

pub(super) fn page(parts: &[IndexEntry], about: &About) -> Result<String, minijinja::Error> {
    let mut links: Vec<Value> = Vec::new();
    for pages in parts.chunk_by(|one, next| one.value == next.value) {
        let mut before = 0;
        for IndexEntry { file_name, value, games } in pages {
            let range = format!("{} to {}", thousands(before + 1), thousands(before + games));
            before += games;
            let name = match (&*safe(value), pages.len()) {
                ("", 1) if parts.len() > 1 => "Unknown".into(),
                ("", _) => format!("Games {range}"),
                (value, 1) => value.into(),
                (value, _) => format!("{value}, games {range}"),
            };
            links.push(context! { address => address(file_name), name, games => count(*games, "game") });
        }
    }
    let total = count(parts.iter().map(|part| part.games).sum(), "game");
    let body = Template::new(include_str!("index.html"))?
        .render(context! { about => Serde(about), total => &total, links })?;
    let title = about.title.as_ref().unwrap_or(&total);
    Ok(Shell { title, style: include_str!("../sheet.css"), has_scripts: false }.page(&body))
}

/// A file's name, without the characters that mean something else in an address.
fn address(file_name: &str) -> String {
    let escaped = |c: char| if "%#?:\\ ".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.into() };
    file_name.chars().map(escaped).collect()
}
