//! Holds the source to the architecture: modules use only those above them, and no files import each other in a circle.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use syn::visit::{self, Visit};

/// A module's path from the crate's root, which is also its file.
type Module = Vec<String>;

#[derive(Default)]
struct File {
    /// The path behind each name that a `use` brings in.
    imports: BTreeMap<String, Vec<String>>,
    /// Every path that the file's own code needs. What it only passes on with `pub use` is not among them.
    needs: Vec<Vec<String>>,
    /// The modules that it declares for tests alone. They may use anything.
    tests: Vec<String>,
    /// Its string literals, apart from those in attributes and in tests.
    strings: Vec<String>,
}

impl File {
    fn import(&mut self, tree: &syn::UseTree, prefix: &[String], is_needed: bool) {
        let longer = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, path) = match tree {
            syn::UseTree::Path(path) => return self.import(&path.tree, &longer(&path.ident), is_needed),
            syn::UseTree::Group(group) => {
                for tree in &group.items {
                    self.import(tree, prefix, is_needed);
                }
                return;
            }
            syn::UseTree::Name(name) if name.ident == "self" => (prefix.last().unwrap().clone(), prefix.to_vec()),
            syn::UseTree::Name(name) => (name.ident.to_string(), longer(&name.ident)),
            syn::UseTree::Rename(rename) => (rename.rename.to_string(), longer(&rename.ident)),
            syn::UseTree::Glob(_) => return,
        };
        self.needs.extend(is_needed.then(|| path.clone()));
        self.imports.insert(name, path);
    }
}

impl Visit<'_> for File {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&item.tree, &[], matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let is_test =
            |attribute: &syn::Attribute| attribute.parse_args::<syn::Ident>().is_ok_and(|word| word == "test");
        if item.attrs.iter().any(is_test) {
            self.tests.push(item.ident.to_string());
        } else {
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_lit_str(&mut self, literal: &syn::LitStr) {
        self.strings.push(literal.value());
    }

    /// The arguments of a macro are not parsed, so the strings among them are taken from between their quotes.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.tokens.to_string().replace("\\\\", "").replace("\\\"", "").replace("'\"'", "");
        self.strings.extend(arguments.split('"').skip(1).step_by(2).map(String::from));
        visit::visit_macro(self, call);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.needs.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }
}

struct Crate(BTreeMap<Module, File>);

impl Crate {
    fn read() -> Crate {
        let paths = walkdir::WalkDir::new("src").into_iter().map(|entry| entry.unwrap().into_path());
        let files = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).map(|path| {
            let mut file = File::default();
            file.visit_file(&syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap());
            let names = path.with_extension("").iter().map(|name| name.to_str().unwrap().into()).collect::<Module>();
            (names.into_iter().skip(1).filter(|name| name != "mod" && name != "lib").collect(), file)
        });
        Crate(files.collect())
    }

    /// The file that defines what a path names. None for a module itself.
    fn definer(&self, from: &[String], path: &[String]) -> Option<Module> {
        let (mut from, mut path) = (from.to_vec(), path.to_vec());
        // A function may share its name with the crate that it comes from, so each import is followed once.
        let mut followed = BTreeSet::new();
        loop {
            let first = path.first()?.clone();
            path.remove(0);
            let child = [&from[..], std::slice::from_ref(&first)].concat();
            match (first.as_str(), self.0.get(&from)?.imports.get(&first)) {
                ("crate", _) => from.clear(),
                ("self", _) => {}
                ("super", _) => drop(from.pop()),
                (_, import) if self.0.contains_key(&child) && (import.is_none() || !path.is_empty()) => from = child,
                (_, Some(import)) if followed.insert(child.clone()) => path = [&import[..], &path].concat(),
                _ => return Some(from),
            }
        }
    }

    /// For each file, the others that it needs.
    fn graph(&self) -> BTreeMap<Module, BTreeSet<Module>> {
        let needed = |module: &Module, file: &File| {
            file.needs.iter().filter_map(|path| self.definer(module, path)).filter(|other| other != module).collect()
        };
        let is_test = |module: &Module| {
            let (name, parent) = module.split_last()?;
            self.0.get(parent).map(|parent| parent.tests.contains(name))
        };
        let product = self.0.iter().filter(|(module, _)| is_test(module) != Some(true));
        product.map(|(module, file)| (module.clone(), needed(module, file))).collect()
    }
}

#[test]
fn modules_use_only_those_above_them() {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let table = page.split("## Modules").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows: Vec<_> =
        table.lines().filter(|line| line.starts_with("| `")).filter_map(|row| row.split('|').nth(1)).collect();
    let row = |module: &Module| {
        let name = format!("`{}`", module[0]);
        rows.iter().position(|row| row.contains(&name)).unwrap_or_else(|| panic!("the table lacks {name}"))
    };
    let (graph, mut wrong) = (Crate::read().graph(), Vec::new());
    for (module, needed) in graph.iter().filter(|(module, _)| module.len() > 1) {
        let is_wrong = |other: &&Module| other[0] != module[0] && row(other) >= row(module);
        wrong.extend(
            needed.iter().filter(is_wrong).map(|other| format!("{} uses {}", module.join("/"), other.join("/"))),
        );
    }
    assert!(graph.values().flatten().count() > graph.len(), "the imports were not found");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let graph = Crate::read().graph();
    let mut circles = BTreeSet::new();
    for start in graph.keys() {
        // Breadth first, so that the shortest circle is the one shown.
        let (mut paths, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(path) = paths.pop_front() {
            let next = &graph[*path.last().unwrap()];
            if next.contains(start) {
                circles.insert(path.iter().map(|module| module.join("/")).collect::<BTreeSet<_>>());
                break;
            }
            paths.extend(
                next.iter().filter(|&module| seen.insert(module)).map(|module| [&path[..], &[module]].concat()),
            );
        }
    }
    assert!(circles.is_empty(), "{}", circles.iter().map(|circle| format!("{circle:?}\n")).collect::<String>());
}

/// The library has no flags. `words::option` spells an option for whichever program shows the message.
#[test]
fn only_the_command_names_flags() {
    let is_flag =
        |word: &str| word == "-o" || word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_lowercase));
    let krate = Crate::read();
    let mut wrong = Vec::new();
    for module in krate.graph().keys() {
        // The pages of `adli explain` are written for the command.
        if module.first().is_some_and(|first| first == "cli") || module.join("/") == "game/diagnostic/code" {
            continue;
        }
        for string in &krate.0[module].strings {
            // A whole command line stands in backticks, and starts with the command's name.
            let mut parts = string.split('`').filter(|part| !part.starts_with("adli "));
            if parts.any(|part| part.split([' ', ',', ';', '(']).any(is_flag)) {
                wrong.push(format!("{}: {string}", module.join("/")));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
