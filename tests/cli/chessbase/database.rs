//! Writes a tiny ChessBase database.

use cbvault_format::tables::{MODE_0, MODE_5, MODE_10};

use crate::support::Scratch;

#[derive(Default)]
pub struct Game {
    pub flags: u8,
    pub mode: u8,
    /// Its 28 bytes, or 36 in Chess960.
    pub setup: Vec<u8>,
    /// Codes, squares as in `a7a8n`, and `(` and `)` for the marks before a branch and after a line.
    pub moves: &'static str,
    /// Each with its move's number from 0, and its kind.
    pub annotations: Vec<(i32, u8, &'static [u8])>,
}

/// Each file's extension and bytes.
pub struct Database(pub Vec<(&'static str, Vec<u8>)>);

impl Database {
    pub fn of(games: &[Game]) -> Database {
        let mut cbh = padded(&[&[0, 0, 44, 0, 46, 1], &number(games.len() + 1, 4)[..]].concat(), 46);
        let mut cbg = padded(&[0, 26], 26);
        let mut cba = padded(&[0, 26], 26);
        let mut cbj = padded(&[1, 0, 0, 0, 8], 32);
        for (id, game) in (1..).zip(games) {
            let annotations = if game.annotations.is_empty() { 0 } else { cba.len() };
            let ids = [0, 1, 0, 0, 0].map(|id| number(id, 3)).concat();
            let date = 1924 << 9 | 3 << 5;
            let round = [2, id as u8];
            let rating = 2500;
            let eco = (1 + 120) << 7;
            let tags = [number(date, 3), vec![2, 0], round.into(), number(rating, 2), number(0, 2), number(eco, 2)];
            let header = [vec![1 | game.flags], number(cbg.len(), 4), number(annotations, 4), ids, tags.concat()];
            cbh.extend(padded(&header.concat(), 46));
            cbj.extend([0, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF]);
            let body = [game.setup.clone(), game.scrambled()].concat();
            let flags = game.mode | if game.setup.is_empty() { 0 } else { 0x40 };
            cbg.extend([vec![flags], number(4 + body.len(), 3), body].concat());
            let item = |&(node, kind, data): &(i32, u8, &[u8])| {
                [&node.to_be_bytes()[1..], &[kind], &number(6 + data.len(), 2), data].concat()
            };
            let items: Vec<u8> = game.annotations.iter().flat_map(item).collect();
            let count = number(game.annotations.len() + 1, 3);
            cba.extend([number(id, 3), vec![1, 0, 14, 14], count, number(14 + items.len(), 4), items].concat());
        }
        let players = [[padded(b"Capablanca", 30), b"Jos\xE9".into()].concat(), b"R\xE9ti".into()];
        let event = [padded(b"Masters", 40), padded(b"New York", 30), (1924u32 << 9).to_le_bytes().into()].concat();
        Database(vec![
            ("cbh", cbh),
            ("cbg", cbg),
            ("cba", cba),
            ("cbp", names(&players)),
            ("cbt", names(&[event])),
            ("cbc", names(&[b"Alekhine".into()])),
            ("cbs", names(&[vec![]])),
            ("cbe", names(&[b"Cuba".into()])),
            ("cbj", cbj),
        ])
    }

    pub fn file(&mut self, extension: &str) -> &mut Vec<u8> {
        &mut self.0.iter_mut().find(|(own, _)| *own == extension).unwrap().1
    }

    pub fn save(&self, scratch: &Scratch, stem: &str) {
        for (extension, bytes) in &self.0 {
            scratch.write(&format!("{stem}.{extension}"), bytes);
        }
    }

    /// A `.cbv` that holds it under each of these names.
    pub fn archive(&self, stems: &[&str]) -> Vec<u8> {
        let count = stems.len() * self.0.len();
        let mut table = vec![8, 0, count as u8, 0, 0xAD, 0, 3, 0];
        let mut blocks = Vec::new();
        for (stem, (extension, bytes)) in stems.iter().flat_map(|stem| self.0.iter().map(move |file| (stem, file))) {
            // Compressed, as sixteen plain bytes at a time.
            let groups = bytes.chunks(16).flat_map(|group| [&[0, 0], group].concat());
            let block: Vec<u8> = [1].into_iter().chain(groups).collect();
            let sum = block.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word)).fold(0, u16::wrapping_add);
            table.extend(padded(format!("{stem}.{extension}").as_bytes(), 149));
            let place = [8 + 173 * count + blocks.len(), 4 + block.len(), bytes.len()];
            table.extend(place.into_iter().flat_map(|number| (number as u64).to_le_bytes()));
            blocks.extend([&(block.len() as u16).to_le_bytes()[..], &sum.to_le_bytes(), &block].concat());
        }
        [table, blocks].concat()
    }
}

impl Game {
    pub fn of(moves: &'static str) -> Game {
        Game { moves, ..Game::default() }
    }

    fn scrambled(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut played = 0u8;
        for word in self.moves.split_whitespace() {
            let codes = match (word, word.parse()) {
                ("(", _) => vec![254],
                (")", _) => vec![255],
                (_, Ok(code)) => vec![code],
                _ if self.mode == 5 => squares(word).to_vec(),
                _ => [&[235], &squares(word)[..]].concat(),
            };
            let find = |table: &[u8; 256], code| table.iter().position(|&entry| entry == code).unwrap() as u8;
            bytes.extend(codes.into_iter().map(|code| match self.mode {
                0 => find(&MODE_0, code).wrapping_add(played),
                mode => find(if mode == 5 { &MODE_5 } else { &MODE_10 }, code.wrapping_add(played)),
            }));
            played += u8::from(!matches!(word, "(" | ")"));
        }
        bytes
    }
}

/// After the squares may come a promotion's letter, and in mode 5 a move's own marks.
fn squares(word: &str) -> [u8; 2] {
    let (squares, marks) = word.as_bytes().split_at(4);
    let square = |at: usize| u16::from((squares[at] - b'a') * 8 + squares[at + 1] - b'1');
    let bits = |mark| [0, 1, 2, 3, 4, 8][b"qrbn)(".iter().position(|known| known == mark).unwrap()] << 12;
    (square(0) | square(2) << 6 | marks.iter().map(bits).sum::<u16>()).to_be_bytes()
}

/// White is to make move 30. The pieces are as in `Ke1 kh8`.
pub fn setup(pieces: &str, rights: u8) -> Vec<u8> {
    let mut bits = String::new();
    for square in (b'a'..=b'h').flat_map(|file| (b'1'..=b'8').map(move |rank| [file, rank])) {
        let piece = pieces.split(' ').map(str::as_bytes).find(|piece| piece[1..] == square);
        let code = piece.and_then(|piece| b"-KQNBRP--kqnbrp".iter().position(|&letter| letter == piece[0]));
        bits += &code.map_or("0".into(), |code| format!("1{code:04b}"));
    }
    let bits = format!("{bits:0<192}");
    [1, 0, rights, 30]
        .into_iter()
        .chain((0..24).map(|at| u8::from_str_radix(&bits[8 * at..][..8], 2).unwrap()))
        .collect()
}

fn names(records: &[Vec<u8>]) -> Vec<u8> {
    let head = [0, 0, 1_234_567_890, 90, 0, 0, 0].map(u32::to_le_bytes).concat();
    records.iter().fold(head, |file, record| [file, vec![0; 9], padded(record, 90)].concat())
}

fn number(value: usize, width: usize) -> Vec<u8> {
    (value as u64).to_be_bytes()[8 - width..].into()
}

fn padded(bytes: &[u8], length: usize) -> Vec<u8> {
    [bytes, &vec![0; length - bytes.len()]].concat()
}
