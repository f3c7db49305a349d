use super::*;

#[test]
#[ignore = "needs STRSAGA_DATA"]
fn the_defaults_are_accurate_on_a9a_and_liblinear_agrees_on_every_row() {
    let folder = crate::setup::real_data_folder();
    let text = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let workspace = Workspace::new("");
    run(&workspace, "train --model m --l2 1e-3", text("a9a")).success();
    let ours = labels(&printed(run(&workspace, "predict --model m", text("a9a.t"))));
    let right =
        ours.iter().zip(labels(&text("a9a.t"))).filter(|&(&ours, truth)| ours == truth).count();
    assert!(ours.len() == 16_281 && right as f64 >= 0.845 * 16_281.0, "{right} are right");
    assert!(ours == labels(&liblinear_predicts(&workspace, &folder.join("a9a.t"), &[])));
}
