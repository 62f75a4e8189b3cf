//! Any text that parses can be edited, and then reads back as intended.
#![no_main]

#[path = "../../tests/yaml_edits/model.rs"]
mod model;

use model::Model;
use secretlink::yaml::{Edits, Tree, Trial};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(tree) = Tree::parse(text.to_owned()) else { return };
    assert_eq!(Edits::default().apply(&tree), text);
    // An edit can remove the very form that kept kustomize's reading from applying to the rest.
    if Trial::with_fast_path(text).is_yaml_1_2 {
        return;
    }
    // As in the product, only documents that are maps are edited.
    for seed in 0..4 {
        let (mut edits, mut rng) = (Edits::default(), fastrand::Rng::with_seed(seed + text.len() as u64));
        let mut intended: Vec<Model> = tree.documents().map(Model::of).collect();
        for (root, model) in tree.documents().zip(&mut intended).filter(|(root, _)| root.is_map()) {
            model::edit(root, model, &mut edits, &mut rng, 4);
        }
        let output = edits.apply(&tree);
        let reread = Tree::parse(output.clone()).unwrap_or_else(|error| panic!("{error}: {text:?} became {output:?}"));
        assert_eq!(reread.documents().map(Model::of).collect::<Vec<_>>(), intended, "{text:?} became {output:?}");
    }
});
