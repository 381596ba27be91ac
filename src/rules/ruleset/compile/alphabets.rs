//! The letters of a spec's pieces.

use super::compiler::no_such_piece;
use crate::{
    rules::{
        engine::MAX_KINDS,
        ruleset::{Alphabet, Spec, error::Fault},
    },
    words::suggestion,
};

/// The ruleset's own letters, and then each other alphabet.
pub(super) fn alphabets(spec: &Spec) -> Result<Vec<Alphabet>, Fault> {
    if !(1..=MAX_KINDS).contains(&spec.pieces.len()) {
        let message = format!("a ruleset needs from 1 to {MAX_KINDS} kinds of piece under `pieces`");
        return Err(Fault::new(&["pieces"], message));
    }
    let mut owners = Owners { spec, by_letter: [None; _] };
    let own = Alphabet {
        name: spec.notation.alphabet.clone().unwrap_or_else(|| "standard".into()),
        letters: spec.pieces.keys().map(|name| owners.own_letter(name)).collect::<Result<_, _>>()?,
    };
    let mut alphabets = vec![own];
    for (title, changes) in &spec.alphabets {
        let mut letters = alphabets[0].letters.clone();
        for (name, letter) in changes {
            let key = ["alphabets", title, name];
            let name = spec.piece_named(name).ok_or_else(|| no_such_piece(spec, &key, name))?;
            let ordinal = spec.pieces.get_index_of(name).unwrap_or_default();
            letters[ordinal] = owners.claim(&key, name, letter)?;
        }
        alphabets.push(Alphabet { name: title.clone(), letters });
    }
    if let Some(name) = spec.uci.as_ref().and_then(|uci| uci.alphabet.as_deref())
        && !alphabets.iter().any(|alphabet| alphabet.name.eq_ignore_ascii_case(name))
    {
        let hint = suggestion(name, alphabets.iter().map(|alphabet| alphabet.name.as_str()));
        return Err(Fault::new(&["uci", "alphabet"], format!("there is no alphabet `{name}`{hint}")));
    }
    Ok(alphabets)
}

/// The piece that each letter means in a FEN.
struct Owners<'s> {
    spec: &'s Spec,
    by_letter: [Option<&'s str>; 128],
}

impl<'s> Owners<'s> {
    /// A piece's letter in moves.
    fn own_letter(&mut self, name: &'s str) -> Result<u8, Fault> {
        let pieces = &self.spec.pieces;
        let piece = &pieces[name];
        let key = ["pieces", name, "letter"];
        let move_key = ["pieces", name, "move-letter"];
        let Some(base) = piece.unpromoted_letter() else {
            if piece.move_letter.is_some() {
                return Err(Fault::new(
                    &move_key,
                    "only a promoted form, whose `letter` starts with +, has a `move-letter`",
                ));
            }
            return self.claim(&key, name, &piece.letter);
        };
        if base.starts_with('+') || pieces.values().all(|other| other.letter != base) {
            return Err(Fault::new(&key, format!("the {name} is a promoted {base}, and no piece has that letter")));
        }
        if let Some((twin, _)) =
            pieces.iter().take_while(|(other, _)| *other != name).find(|(_, other)| other.letter == piece.letter)
        {
            return Err(Fault::new(&key, format!("+{base} is used twice: for the {twin} and for the {name}")));
        }
        self.claim(&move_key, name, piece.move_letter.as_deref().unwrap_or(base))
    }

    /// Gives a piece a letter. No letter may mean two pieces, unless one is a promoted form.
    fn claim(&mut self, key: &[&str], name: &'s str, text: &str) -> Result<u8, Fault> {
        let pieces = &self.spec.pieces;
        let &[letter @ b'A'..=b'Z'] = text.as_bytes() else {
            let others = pieces.keys().map(String::as_str).filter(|&other| other != name);
            let hint = if text.is_empty() { suggestion(name, others) } else { String::new() };
            return Err(Fault::new(key, format!("the {name} needs one capital letter, from A to Z{hint}")));
        };
        if pieces[name].unpromoted_letter().is_none()
            && let Some(owner) = self.by_letter[usize::from(letter)].replace(name).filter(|&owner| owner != name)
        {
            return Err(Fault::new(
                key,
                format!("the letter {text} is used twice: for the {owner} and for the {name}"),
            ));
        }
        Ok(letter)
    }
}
