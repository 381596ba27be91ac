//! `adli convert --to html`. `tests/oracles/viewer_browser.py` tries the page in a browser.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{Scratch, adli, piped};

const GAMES: &str = "fixtures/viewer.pgn";

/// The JSON in each of a page's elements whose attribute starts so.
fn data(page: &str, attribute: &str) -> Vec<Value> {
    let start = format!("<script type=\"application/json\" {attribute}");
    let json = |line: &str| line.split_once('>').unwrap().1.strip_suffix("</script>").unwrap().to_owned();
    page.lines()
        .filter(|line| line.starts_with(&start))
        .map(|line| serde_json::from_str(&json(line)).unwrap())
        .collect()
}

fn events(page: &str) -> Vec<String> {
    data(page, "class").iter().map(|game| game["tags"][0][1].as_str().unwrap().into()).collect()
}

#[test]
fn the_page_is_given_every_position() {
    let page = adli(&["convert", GAMES, "--to", "html"]).ok();
    let mut text = String::new();
    for mut game in data(&page, "class") {
        let kit = game.as_object_mut().unwrap().shift_remove("kit").unwrap();
        assert!(kit.as_str().is_none_or(|id| data(&page, &format!("id=\"{id}\"")).len() == 1));
        text += &format!("{}\n\n", game.to_string().replace("{\"number", "\n{\"number"));
    }
    assert_snapshot!(text);
}

#[test]
fn no_text_can_end_its_element() {
    let page = piped(&["convert", "--to", "html"], "[White \"</script><!--\"] 1. e4 {</SCRIPT>\n<script>} *").ok();
    assert_eq!(page.to_lowercase().matches("<script").count(), 4);
    assert_eq!(data(&page, "class")[0]["tags"][0][1], "</script><!--");
}

#[test]
fn games_are_chosen_sorted_and_stripped_as_in_any_format() {
    let options = ["--dedupe", "--where", "valid", "--sort", "-event", "--strip", "comments,variations"];
    let page = adli(&[&["convert", GAMES, GAMES, "--to", "html"], &options[..]].concat()).ok();
    assert_eq!(events(&page), ["Xiangqi", "Variations", "Drops"]);
    let games = Value::from(data(&page, "class")).to_string();
    assert!(["prose", "variations", "arrows", "readings"].iter().all(|key| !games.contains(key)), "{games}");
}

#[test]
fn each_part_has_the_drawings_of_its_own_games() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", "[Event \"a\"] 1. e4 * [Event \"b\"] [Variant \"makruk\"] * [Event \"a\"] 1. d4 *");
    scratch.adli(&["convert", "a.pgn", "--split-by", "event", "-o", "page.html"]).ok();
    for (name, games) in [("page-a.html", 2), ("page-b.html", 1)] {
        let page = String::from_utf8(scratch.read(name)).unwrap();
        assert_eq!((events(&page).len(), data(&page, "id=\"kit").len()), (games, 1));
    }
}

#[test]
fn too_many_games_are_refused_and_leave_no_file() {
    let scratch = Scratch::new();
    scratch.write("many.pgn", "1. e4 *\n".repeat(10_001));
    for options in [&[][..], &["--sort", "white"], &["--split-by", "event"]] {
        let run = scratch.adli(&[&["convert", "many.pgn", "-o", "many.html"], options].concat());
        assert!(run.code == 2 && run.stderr.contains("at most 10,000 games"), "{run:?}");
        assert_eq!(scratch.names(), ["many.pgn"]);
    }
}
