use super::*;

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn real_files_have_their_published_shapes() {
    let folder = crate::setup::real_data_folder();
    let files = [
        ("a9a", CLASSES, 32_561, 123),
        ("a9a.t", CLASSES, 16_281, 122),
        ("reuters21578.tfidf.bz2", CLASSES, 19_043, 42_211),
        // Its largest id is 47117.
        ("rcv1-sample", CLASSES, 1500, 11_670),
        ("mushrooms", CLASSES, 8124, 112),
        ("german.numer", CLASSES, 1000, 24),
        ("svmguide1", CLASSES, 3089, 4),
        ("heart_scale", CLASSES, 270, 13),
        ("housing_scale", VALUES, 506, 13),
        ("dna.scale", VALUES, 2000, 180),
        ("ml-latest-small/ratings.csv", RATINGS, 100_836, 610 + 9724),
    ];
    for (name, task, rows, features) in files {
        let shape = load(&Request::new(Source::File(folder.join(name)), task))
            .unwrap()
            .description()
            .clone();
        assert_eq!((shape.rows, shape.features), (rows, features), "{name}");
    }
}
