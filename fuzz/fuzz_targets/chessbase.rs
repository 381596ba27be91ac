#![no_main]
use adli::Reader;
use adli_fuzz::{exercise, exercise_after};

libfuzzer_sys::fuzz_target!(|parts: [&[u8]; 5]| {
    let [header, moves, annotations, names, block] = parts;
    exercise_after(&[8, 0, 1, 0, 0xAD, 0, 3, 0], block);

    // One game, with the lengths and checksums that a fuzzer would not find.
    let length = |bytes: &[u8], more: usize| ((bytes.len() + more) as u32).to_be_bytes();
    let mut headers = [&[0; 46][..], &[1, 0, 0, 0, 10, 0, 0, 0, 10], header].concat();
    headers.resize(92, 0);
    let (flags, moves) = moves.split_first().unwrap_or((&0, &[]));
    let moves = [&[0; 10][..], &[*flags], &length(moves, 4)[1..], moves].concat();
    let annotations = [&[0; 12][..], &[1; 8], &length(annotations, 14), annotations].concat();
    let table = [&[0, 0, 1_234_567_890, 90, 0, 0, 0].map(u32::to_le_bytes).concat()[..], names].concat();
    let files = [("cbh", &headers), ("cbg", &moves), ("cba", &annotations)];
    let files = files.into_iter().chain(["cbp", "cbt", "cbc", "cbs"].map(|extension| (extension, &table)));
    let members: Vec<_> = files.map(|(extension, bytes)| (extension, [&[0], &bytes[..]].concat())).collect();
    exercise(Reader::new(&archive(&members)[..]));
    exercise(Reader::new(&archive(&[("cbh", block.into())])[..]));
});

/// Each member is one block, whose first byte says how it is compressed.
fn archive(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let (mut table, mut blocks) = (vec![8, 0, members.len() as u8, 0, 0xAD, 0, 3, 0], Vec::new());
    for (extension, block) in members {
        table.extend(format!("a.{extension:\0<147}").bytes());
        let place = [8 + 173 * members.len() + blocks.len(), 4 + block.len(), block.len().saturating_sub(1)];
        table.extend(place.into_iter().flat_map(|number| (number as u64).to_le_bytes()));
        let sum = block.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word)).fold(0, u16::wrapping_add);
        blocks.extend([&(block.len() as u16).to_le_bytes()[..], &sum.to_le_bytes(), block].concat());
    }
    [table, blocks].concat()
}
