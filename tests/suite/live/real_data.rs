use rand::seq::SliceRandom;

use super::*;

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn the_defaults_are_accurate_on_a9a_and_liblinear_agrees_on_every_row() {
    let folder = crate::setup::real_data_folder();
    let text = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let workspace = Workspace::new("");
    run(&workspace, "train --model m", text("a9a")).success();
    assert!(workspace.path("m").metadata().unwrap().len() < 200_000);
    let ours = labels(&printed(run(&workspace, "predict --model m", text("a9a.t"))));
    let right =
        ours.iter().zip(labels(&text("a9a.t"))).filter(|&(&ours, truth)| ours == truth).count();
    assert!(ours.len() == 16_281 && right as f64 >= 0.845 * 16_281.0, "{right} are right");
    assert!(ours == labels(&liblinear_predicts(&workspace, &folder.join("a9a.t"), &[])));
}

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn svmguide1_which_is_sorted_by_label_is_fitted_as_if_it_were_shuffled() {
    let text = std::fs::read_to_string(crate::setup::real_data_folder().join("svmguide1")).unwrap();
    let text = text + "\n";
    let part =
        |is_test| text.split_inclusive('\n').zip(0..).filter(move |it| (it.1 % 5 == 0) == is_test);
    let mut rows = Vec::from_iter(part(false).map(|it| it.0));
    let workspace = Workspace::new("");
    workspace.write("test", String::from_iter(part(true).map(|it| it.0)));
    workspace.write("sorted", rows.concat());
    rows.shuffle(&mut strsaga::random::Seed::new(7, 0).generator("test"));
    workspace.write("shuffled", rows.concat());
    let [sorted, shuffled] = ["sorted", "shuffled"].map(|name| {
        run(&workspace, &format!("train {name} --model m --overwrite"), "").success();
        score(&workspace, "test --model m", "loss")
    });
    assert!(sorted < 1.1 * shuffled, "{sorted} against {shuffled}");
}
