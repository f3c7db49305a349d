use super::*;

/// Each `U`, `I` and `R` of `pattern` becomes a row's user, item and rating.
fn table(head: &str, pattern: &str) -> String {
    let rows = [("7", "30", "4.5"), ("2", "7", "1"), ("7", "7", "3")];
    let line =
        |(user, item, rating)| pattern.replace('U', user).replace('I', item).replace('R', rating);
    head.to_owned() + &rows.map(line).concat()
}

#[test]
fn every_usual_table_gives_the_same_ratings() {
    let expected = [
        (4.5, vec![(0, 1.0), (2, 1.0)]),
        (1.0, vec![(1, 1.0), (3, 1.0)]),
        (3.0, vec![(0, 1.0), (3, 1.0)]),
    ];
    let tables = [
        table("", "U\tI\tR\t881250949\n"),
        table("", "U::I::R::978300760\n"),
        table("userId,movieId,rating,timestamp\r\n", "U,I,R,964982703\r\n"),
        table("", "U,I,R\n"),
        table("", "U, I, R,\n"),
        table("", "U|I|R\r"),
        table("", "  U   I  R \n\n"),
        table("", "U,I,R,2020-01-02 10:30:00\n"),
        table("", "anna U,tt:I,R\n"),
        table("", "\"Lee; U\",\"Heat, \"\"I\"\"\",\"R\"\n"),
        table("\u{feff}User-ID;ISBN;Book-Rating\n", "U;I;R\n;;\n").replace('.', ","),
        table("# user,item,timestamp,rating\n", "U,I,964982703,R\n"),
        table("# rating user item\n# saved on Monday\n", "R,U,I\n"),
        table("# each line has user item rating\n", "U I R\n"),
        table("who,what,grade\n", "U,I,R\n"),
        table("who,what,date,grade\n", "U,I,monday,R\n"),
        table("rating,note,Item ID,user_id\n", "R,,I,U\n"),
        table(",user,item,rating\n", "0,U,I,R\n"),
        table("sep=;\n", "U;I;R\n"),
        table("sep=;\nuser;item;rating\n", "U;I;R\n"),
        table("Our best ratings\nExported by the shop in May\n\nuser,item,rating\n", "U,I,R\n"),
        table("# user item rating\n#made today\n", "U\tI\tR\n# checked\n"),
        table("#user,item,rating\n", "U,I,R\n"),
        table("", "user,item,rating\nU,I,R\n"),
    ];
    for text in tables {
        let dataset = read(&text, RATINGS).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!(plain(&dataset), expected, "{text}");
        assert_eq!(dataset.description().features, 4);
    }
}

#[test]
fn a_bad_or_ambiguous_table_is_refused_at_its_line() {
    let cases: [(&str, u64, &str); 19] = [
        ("1,2,3\n4,5\n", 2, "has 2"),
        ("1,2,3\n4,Heat, 1995,5\n", 2, "quote"),
        ("1,2,3,99\n4,5,3\n", 2, "has 3"),
        ("1,2,3\n4,,5\n", 2, "lacks"),
        ("1,2,3\n4,5,nan\n", 2, "\"nan\""),
        ("1,2,3\n4,5,1e200\n", 2, "overflow"),
        ("1,2,NA\n4,5,3\n", 1, "\"NA\""),
        ("ann,up,n/a\nbo,up,3\n", 1, "\"n/a\""),
        ("ann,up,#DIV/0!\nbo,up,3\n", 1, "#DIV/0!"),
        ("ann,up,about 4\nbo,up,3\n", 1, "about 4"),
        ("1,2\n4,5,3\nuser,item,rating\n1,2,3\n", 1, "not a row of user"),
        ("1,2,\n4,5,3\n", 1, "not a row of user"),
        ("a,b,c\n1,2,good\n", 2, "\"good\""),
        ("1;2;3\n4;5;1,234\n", 2, "\"1,234\""),
        ("a,b,c,d\n1,2,3,4\n", 1, "Name three"),
        ("user,item,timestamp\n1,2,978300760\n", 1, "Name three"),
        ("1,2,3\n#4,5,3\n", 2, "comment or a rating"),
        ("-1 3:1 11:1\n", 1, "LIBSVM"),
        ("1,2,3\n4,5,x\nuser,item,rating\n", 2, "\"x\""),
    ];
    for (text, line, mention) in cases {
        assert_refused(read(text, RATINGS), Some(line), &[mention]);
    }
    assert_refused(read("user,item,rating\n", RATINGS), None, &["no rows"]);
}

#[test]
fn users_and_items_may_be_in_the_test_file_alone() {
    let (training, test) =
        (file("ann,up,5\n"), file("item\tuser\trating\nup\tbo\t1\njaws\tann\t2\n"));
    let (intercept, test) = (true, Some(source(&test)));
    let request = Request { test, intercept, ..Request::new(source(&training), RATINGS) };
    let expected = [
        (5.0, vec![(0, 1.0), (2, 1.0)]),
        (1.0, vec![(1, 1.0), (2, 1.0)]),
        (2.0, vec![(0, 1.0), (3, 1.0)]),
    ];
    assert_eq!(plain(&load(&request).unwrap()), expected);
}

#[test]
fn ratings_are_named_by_the_catalogue_or_with_their_folder() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("shop/u.data");
    std::fs::create_dir(path.parent().unwrap()).unwrap();
    for (rows, name) in [(99_999, "shop/u.data"), (100_000, "ml-100k")] {
        let lines = (0..rows).map(|row| format!("{}\t{}\t3\t0\n", row % 943, row % 1682));
        std::fs::write(&path, String::from_iter(lines)).unwrap();
        let dataset = load(&Request::new(Source::File(path.clone()), RATINGS)).unwrap();
        assert_eq!(dataset.description().name, name);
    }
}
