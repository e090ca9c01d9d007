use proptest::collection::vec;
use proptest::prelude::*;
use stonetrace::input::{MAX_BYTES, cases, parse, read_text};

use crate::support::{request, seeded};

#[test]
fn every_form_gives_the_same_piles() {
    let forms = [
        "2,7,9,4,4",
        "2 7 9 4 4",
        "2,7, 9,4, 4.",
        "name,stones\na,2\nb,7\nc,9\nd,4\ne,4\nAverage,5",
        "name;stones\na;2\nb;7\nc;9\nd;4\ne;4\nTotal;26\nAvg. stones;5,2\nMax;9\nCount;5",
        "name,stones\nAda,2\nMin,7\nMean,9\nBo,4\nMax,4",
        "n = 5\n2\n7\n9\n4\n4\nTotal: 26",
        "i,stones\n1,2\n2,7\n3,9\n4,4\n5,4\nAverage (rounded),5",
        "sex,stones\nF,2\nM,7\nF,9\nF,4\nM,4",
        "Week: 7\n2 7 9 4 4",
        "Game: 3\nfactor = 2\n[2,7,9,4,4]\nExplanation: then\nM = 2",
        "{\"game\": 1140, \"M\": 1, \"piles\": [2,7,9,4,4]}",
        "[2. 7. 9. 4. 4.]",
        "np.array([2,7,9,4,4], dtype=np.int64)",
        "piles = np.array([2,7,9,4,4], dtype=int)",
        "piles := [5]int{2,7,9,4,4}",
        "piles := [...]int{2,7,9,4,4}",
        "[2,7,9,4,4].to_vec();",
        "Input: piles = [2,7,9,4,4]\nOutput: true\nExplanation: \nThe row becomes [9, 4, 4].",
        "Input:\n5\n2 7 9 4 4\nOutput:\n10",
        "Input\npiles =\n[2,7,9,4,4]\nOutput\n10\nExpected\n10",
        "name,stones\nA,2\nB,7\nC,9\nD,4\nE,4\nGrand Total,26",
        "2;7;9;4;4;",
        "2\t7\t9\t4\t4\r\n",
        "2, 7, 9, 4, 4,",
        "２，7，9，4，4",
        "2\u{a0}7\u{a0}9 4 4",
        "[2, 7, 9, 4, 4]",
        "{2,7,9,4,4};",
        "(2, 7, 9, 4, 4)",
        "\"2,7,9,4,4\"",
        "\"2\",\"7\",\"9\",\"4\",\"4\"",
        "['2', '7', '9', '4', '4']",
        "+2 7.0 9.00 4 4e0",
        "piles: 2 7 9 4 4",
        "piles 2 7 9 4 4",
        "Stones,2,7,9,4,4",
        "piles = [\n  2, 7, 9,\n  4, 4,\n]",
        "2, 7, 9,\n4, 4",
        "let piles: [i32; 5] = [2, 7, 9, 4, 4];",
        "vec![2, 7, 9, 4, 4] // 10",
        "int piles[5] = {2, 7, 9, 4, 4};",
        "int[] p = new int[]{2,7,9,4,4};",
        "std::vector<int> piles{2, 7, 9, 4, 4};",
        "np.array([2, 7, 9, 4, 4])  # 10",
        "List.of(2, 7, 9, 4, 4)",
        "piles := []int{2, 7, 9, 4, 4}",
        "Example 1:\n\nInput: piles = [2,7,9,4,4]\nOutput: 10\nExplanation: she gets (2 + 4 + 4)\nand he gets 16",
        "**Input:** piles = [2,7,9,4,4]\n**Output:** 10",
        "import numpy as np\np = np.array([2, 7, 9, 4, 4])",
        "p <- c(2, 7, 9, 4, 4)",
        "List<Integer> p = new ArrayList<>(Arrays.asList(2, 7, 9, 4, 4));",
        "moves = [1, 2, 2]\npiles = [2,7,9,4,4]\nM = 1",
        "2 7 /* 8 */ 9 4 4 // 10",
        "about 5\n\n2\n7\n9\n4\n4",
        "level,piles\neasy,2\naverage,7\nhard,9\nmean,4\nsum of all,4",
        "piles,note\n2,ok\n7,above average\n9,total mess\n4,http://a.example\n4,#1",
        "name,size\nA,2\nB,7\nC,9\nD,4\nE,4",
        "{\"piles\": \"2,7,9,4,4\", \"moves\": [1, 2, 2]}",
        "{\"piles\": 5, \"stones\": [2, 7, 9, 4, 4]}",
        "```json\n// week 7\n{\"piles\": [2, 7, 9, 4, 4]}\n```",
        ",piles\n0,2\n1,7\n2,9\n3,4\n4,4",
        "\"\",\"piles\"\n\"1\",2\n\"2\",7\n\"3\",9\n\"4\",4\n\"5\",4",
        "# of pile,piles\n0,2\n1,7\n2,9\n3,4\n4,4",
        "name\tpiles\na\t2\n#\t7\n# a remark\nc\t9\nd\t4\ne\t4",
        "piles,\n2,\n7,\n9,\n4,\n4,\n26,Total",
        "| piles |\n|---|\n| 2 |\n| 7 |\n| 9 |\n| 4 |\n| 4 |",
        "piles:\n5\n2 7 9 4 4",
        "piles: 5\nstones: 2 7 9 4 4",
        "# a\n#\n# b\n2,7,9,4,4",
        "$piles = array(2,7,9,4,4);",
        "{'piles': [2,7,9,4,4]}",
        "1\n5\n2 7 9 4 4",
        "5\n2 7 9\n4 4",
        "5 2 7 9 4 4\n0",
        "Sample Input 1\n5\n2 7 9 4 4\nSample Output 1\n10",
        "n = 5\npiles = [2,7,9,4,4]",
        "5\n2 7 9 4 4\n",
        "5\n[2,7,9,4,4]",
        "{\"name\": \"week 7\", \"piles\": [2, 7, 9, 4, 4.0]}",
        "```\n[2,7,9,4,4]\n```",
        "2\r\n7\r\n\r\n9\r\n4\r\n4",
        "2\r7\r9\r4\r4",
        "piles\n2\n7\n9\n4\n4",
        "Lecture 7 (2026)\n\npiles\n2\n7\n9\n4\n4",
        "Stones in a row\n2 7 9 4 4",
        "2,,\n7,,\n,,\n9,,\n4,,\n4,,",
        "piles,,,,\n2,7,9,4,4",
        "a,b,c,d,e\n2,7,9,4,4",
        "# week 7\n2 7 9 4 4",
        "1140. Stone Game II\n2 7 9 4 4",
        "Lecture 7\n\nindex,Stones\n0,2\n1,7\n,\n2,9\n3,4\n4,4\nTotal,26",
        "#;piles;note\n0;2;\"a; b\"\n1;7;\n2;9;\n3;4;\n4;4;",
        "sep=;\npile;stones\n0;2\n1;7\n2;9\n3;4\n4;4",
        "| i | piles |\n|---|---|\n| 0 | 2 |\n| 1 | 7 |\n| 2 | 9 |\n| 3 | 4 |\n| 4 | 4 |",
        "i   piles\n0   2\n1   7\n2   9\n3   4\n4   4",
    ];
    let wrong: Vec<_> = forms
        .iter()
        .map(|form| (form, parse(form, None)))
        .filter(|(_, piles)| !matches!(piles.as_deref(), Ok([2, 7, 9, 4, 4])))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn look_alikes_keep_their_meaning() {
    assert_eq!(parse("100,200,300", None).unwrap(), [100, 200, 300]);
    assert_eq!(parse("4 1 2 3 5", None).unwrap(), [4, 1, 2, 3, 5]);
    assert_eq!(parse("piles\n2\n7\n9", None).unwrap(), [2, 7, 9]);
    assert_eq!(
        parse("−1, –2, 1_000, 1E+09", None).unwrap(),
        [-1, -2, 1000, 1_000_000_000]
    );
    assert_eq!(parse("coins,colour\n1,red\n2,blue", None).unwrap(), [1, 2]);
    assert_eq!(parse("piles = [5]", None).unwrap(), [5]);
    assert_eq!(parse("2\n7\n9", Some(true)).unwrap(), [7, 9]);
    assert_eq!(parse("2\n7\n9", Some(false)).unwrap(), [2, 7, 9]);
}

#[test]
fn a_refusal_names_the_cause_and_its_place() {
    let refusals = [
        ("", "no piles"),
        ("vec![3; 5]", "is code"),
        ("range(1,6)", "is code"),
        ("vector<int> piles(5, 1);", "is code"),
        ("int[] p = new int[5];", "is code"),
        ("p = sorted([3,1,2])", "is code"),
        ("-[1,2]", "is code"),
        ("p = [2,7,9][:2]", "is code"),
        ("[1,2].reverse()", "is code"),
        ("p = [2,7] * n", "is code"),
        ("seq(2, 10, 2)", "is code"),
        ("vector<int> piles = vector<int>(5, 3);", "is code"),
        ("int piles[9] = {2, 7};", "is code"),
        (
            "piles = [9,7]\npiles = sorted(piles)",
            "line 2: \"piles = sorted(piles)\" is code",
        ),
        ("piles = [9,7]\npiles += [1,2]", "line 2"),
        ("piles = [9,7]\nlast = piles.pop()", "line 2"),
        (
            "assert Solution().stoneGameII([2, 7, 9]) == 10",
            "if the piles are \"2,7,9\"",
        ),
        ("Input: [2,7,9] Output: 10", "if the piles are \"2,7,9\""),
        ("[1] 2 7 9", "if the piles are \"2,7,9\""),
        ("i,stones\n1,2\n2,7\n3,1\n,10", "line 5: 10 is the sum"),
        (
            "name,piles\nA,2\nB,7\nC,9\nSumme,18",
            "line 5: 18 is the sum",
        ),
        (
            "name,piles\nA,2\nB,7\nTotal,20",
            "line 4: 20 is labelled \"Total\"",
        ),
        (
            "name,piles\nA,2\nB,7\nTotal,9\nC,4",
            "line 4: 9 is labelled",
        ),
        ("Piles,Stone count\n1,2\n3,7", "more than one column"),
        ("Piles,Size\n1,2\n2,7", "more than one column"),
        ("2,7,#ERROR!,4,4", "item 3, \"#ERROR!\""),
        ("2 7 ### 4", "item 3"),
        ("#SPILL!\n7\n9", "#SPILL!"),
        ("piles\nabout 2\n7\n9", "line 2: \"about 2\""),
        ("about 2, 7,\n9, 4", "line 1"),
        ("name,size\nA,NaN\nB,7", "line 2"),
        ("piles\nx\n7\n9", "line 2"),
        ("input,expected\n\"[2,7,9]\",10\n\"[1,2,3]\",4", "line 1"),
        ("Pile,Coins\n1,$3\n2,$7", "$3"),
        ("Pile\tA\tB\tTotal\nStones\t3\t7\t10", "a total or an id"),
        ("id,p1,p2\n1,2,7", "a total or an id"),
        ("nums = 5,\n7, 9, 4", "second list"),
        (
            "name,piles\n# of red,3\ngreen,9",
            "line 2: this could be a comment or a row",
        ),
        ("piles,,\n2,7,9\n4,4,1", "more cells"),
        (
            "{\"input\": \"piles = [2,7,9]\", \"output\": [10]}",
            "named \"piles\"",
        ),
        ("piles = range(5)\nmoves = [1,2]", "line 1"),
        ("Case 1: 2 7 9\n[1,2,3]", "second list"),
        ("Input: piles = [5,3]\nInput: nums = [1,2]", "holds 2 cases"),
        ("3\n5 3 4\nOutput:\n10\n\n2\n1 2", "line 6: a second list"),
        ("[1 2; 3 4]", "the same way"),
        ("piles\n2\n\"\"\n9", "line 3: a pile is missing"),
        ("Week 2\n7\n9", "line 1: \"Week 2\" is no pile"),
        ("$2\n\n7\n9", "$2"),
        ("2\n7\nM = 1\n9", "line 4: a second list"),
        (
            "Input\n1\n2\nOutput\n3\nInput\n4\n5",
            "line 7: a second list",
        ),
        ("2 7 /* 9 4", "item 3"),
        ("1\u{a0}500 2\u{a0}500", "thousands"),
        (",7,9", "item 1, a pile is missing"),
        ("0,2,\n1,7,\n2,9,", "second list"),
        (
            "3\n2\n8 4\n2\n10 40",
            "line 1: this says 3 cases, but 2 follow",
        ),
        ("2\n8 4\n3\n10 40", "line 3: there is a count of 3"),
        ("2 8 4\n3 10 40\n0", "line 2: there is a count of 3"),
        ("{\"piles\": null, \"moves\": [1, 2]}", "named \"piles\""),
        ("{\"row\": \"2 7\", \"moves\": [1, 2]}", "named \"piles\""),
        ("1 200; 3 400", "thousands"),
        ("2,5 3,5", "decimal comma"),
        ("1. 2 7 9", "exercise"),
        ("{\"piles\":[1],\"piles\":[3]}", "exactly one list"),
        ("Input: [1,2]\nOutput: 3\nInput: [4,5]", "holds 2 cases"),
        ("[]", "\"[]\" is an empty list"),
        ("piles = [ ];", "empty list"),
        ("[1,2]\n[]\n[3]", "line 2: \"[]\" is an empty list"),
        ("2,7,9,4,4 report", "item 6, \"report\" is not a number"),
        (
            "piles = [2,7]\nM = 2",
            "sets \"M\" to \"2\", but `start-m` is 1",
        ),
        ("int factor = 3;\nint[] p = {2,7};", "`factor` is 2"),
        ("n = 2, start_m: 3\n2 7", "`start-m`"),
        ("Week 7, M = 2\n\ni,piles\n0,2\n1,7", "`start-m`"),
        ("factor,3\n\npiles\n2\n7", "`factor`"),
        ("piles,M\n2,3\n7,\n9,", "`start-m`"),
        ("Game: Stone Game III\n[2,7]", "`game` is stone-game-2"),
        ("{\"piles\": [2,7], \"game\": \"stone-game\"}", "`game`"),
        (
            "{\"piles\": [2,7], \"settings\": {\"factor\": 3}}",
            "`factor`",
        ),
        (
            "Values: 3\n7\n9\n4",
            "line 1: \"Values: 3\" could be a pile",
        ),
        ("nums = 3\n7 9 4", "could be a pile"),
        ("3\n7\nlast: 9", "line 3: \"last: 9\" could be a pile"),
        (
            "Nr,Value\n1,two\n2,seven",
            "\"Nr\", which looks like an index",
        ),
        ("Pile,Value\n0,two\n1,seven", "looks like an index"),
        ("Value,ID\ntwo,17\nseven,40", "looks like an index"),
        (
            "name,piles\na,2\nb,9\nAverage,7",
            "line 4: 7 is labelled \"Average\"",
        ),
        ("name,piles\nAda,2\nBo,9\nMax,9", "a pile or a summary"),
        (
            "pile,stones\n1,2\n2,7\n3,9\nSpanne,7",
            "line 5: the row \"Spanne\"",
        ),
        ("name,stones\na,2\nb,7\nM,2", "the row \"M\""),
        ("name,stones\nfactor,3\na,2\nb,7", "the row \"factor\""),
        (
            "name,stones\nAverage,6\na,2\nb,7\nc,9",
            "the row \"Average\"",
        ),
        ("name,stones\na,2\nb,7\nVariance,8", "\"Variance\""),
        ("Pile no.,size\n1,two\n4,nine", "looks like an index"),
        ("piles = [2,7]\nK = 3", "`factor`"),
        (
            "{\"piles\": [2,7], \"game\": {\"name\": \"877\"}}",
            "`game`",
        ),
        ("a,b,Mean\n2,8,5", "summary"),
        ("Output: 10", "no piles"),
        ("2.5,7", "item 1, \"2.5\" is not a whole"),
        ("2,x,4", "item 2, \"x\""),
        ("x,2,4", "\"x\""),
        ("2\n7\nx\n4", "line 3"),
        ("2\n7\n#N/A\n4", "#N/A"),
        ("2,,4", "item 2, a pile is missing"),
        ("2\t\t4", "missing"),
        ("1,000, 2,000", "thousands"),
        ("1,500, 2,500", "thousands"),
        ("1,500 2,500", "thousands"),
        ("1,500\n2,500\n3,500", "thousands"),
        ("\"1,500\",\"2,500\"", "thousands"),
        ("1 000 2 000", "thousands"),
        ("1.000", "thousands"),
        ("2,5;7,5", "decimal comma"),
        ("1,99999999999999999999999", "limit"),
        ("1000000001", "limit"),
        ("NaN\n7\n9", "not a number"),
        ("2 apples and 3 pears", "apples"),
        ("[[2,7],[9,4]]", "not one plain list"),
        ("a = [1,2]\nb = [3,4]", "second list"),
        ("0,2\n1,7", "second list"),
        ("[2,7,9", "never closed"),
        ("[1,2] * 3", "is code"),
        ("4\n2 7 9", "count of 4"),
        ("2\n7\n9", "`count-first` yes"),
        ("i,piles\n0,2\n1,\n2,9", "line 3: a pile is missing"),
        ("i,piles\n0,1,500", "more cells"),
        ("piles,stones\n1,2", "more than one column"),
        ("{\"piles\": [2, null]}", "item 2"),
        ("{\"piles\": [2,", "JSON"),
        ("2-7-9", "not a number"),
    ];
    let outcomes = refusals.iter().map(|(text, cause)| {
        (
            text,
            cause,
            parse(text, None).map_err(|error| error.to_string()),
        )
    });
    let wrong: Vec<_> = outcomes
        .filter(|(_, cause, outcome)| {
            !outcome
                .as_ref()
                .is_err_and(|message| message.contains(**cause))
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_setting_in_the_input_is_accepted_if_the_request_agrees() {
    let mut varied = request("stone-game-2", "piles = [2,7,9,4,4]\nM = 2");
    varied.start_m = Some(2);
    assert_eq!(
        varied.lesson().unwrap().comparison().optimal.totals()[0],
        22
    );
    let text = r#"{"piles": [2, 7, 9], "game": "predict-the-winner"}"#;
    assert_eq!(
        request("stone-game", text).problem().unwrap().piles(),
        [2, 7, 9]
    );
    let error = request("stone-game", "[2,7]\nM = 2")
        .problem()
        .err()
        .unwrap();
    assert!(error.to_string().contains("Stone Game has no `start-m`"));
}

#[test]
fn several_cases_are_read_in_each_judges_format() {
    let forms = [
        "[2,7]\n[9]\n[4,4,1]",
        "Example 1:\nInput: piles = [2,7]\nOutput: 9\n\nInput: [9]\nExplanation: all 9\nof them\nInput: [4,4,1]",
        "2\n2 7\n1\n9\n3\n4 4 1",
        "3\n2\n2 7\n1\n9\n3\n4 4 1",
        "2\n2 7\n1\n9\n3\n4 4 1\n0",
        "2 2 7\n1 9\n3 4 4 1\n0",
    ];
    for form in forms {
        assert_eq!(
            cases(form, None).unwrap(),
            [vec![2, 7], vec![9], vec![4, 4, 1]],
            "{form}"
        );
    }
    assert_eq!(cases("1\n5\n2\n3 4", None).unwrap(), [vec![5], vec![3, 4]]);
    assert_eq!(
        cases("2\n1\n5\n2\n3 4", None).unwrap(),
        [vec![5], vec![3, 4]]
    );
    assert_eq!(cases("1\n5\n1\n7", None).unwrap(), [[1, 5, 1, 7]]);
}

/// A good file as its cells, with what stands between them. The cells of piles are `@`.
fn layouts(count: usize) -> Vec<String> {
    let row = |gap: &str| vec!["@"; count].join(gap);
    let lines =
        |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<Vec<_>>().join("\n");
    vec![
        row(","),
        row(" "),
        row("\t"),
        format!("piles = [{}]", row(", ")),
        format!("Week 7\n\n{}", row(";")),
        format!("{count}\n{}", row(" ")),
        format!("piles\n{}", row("\n")),
        format!("Week 7\n\n{}", row("\n")),
        format!("{{\"piles\": [{}], \"moves\": [1, 2]}}", row(",")),
        format!("[1, 2]\n[{}]\n[3, 4]", row(",")),
        format!("2\n{count}\n{}\n2\n3 4", row(" ")),
        format!("{count} {}\n2 3 4\n0", row(" ")),
        format!(
            "index,stones,note\n{}",
            lines(&|at| format!("{at},@,ok {at}"))
        ),
        format!("name;size\n{}", lines(&|at| format!("pile {at};@"))),
        format!(
            "| i | piles |\n|---|---|\n{}",
            lines(&|at| format!("| {at} | @ |"))
        ),
    ]
}

/// What happens to a cell; `@` is the number that was in it.
const DAMAGE: [&str; 24] = [
    "#ERROR!", "#SPILL!", "###", "#@", "#N/A", "NaN", "n/a", "?", "-", "about @", "$@", "@%", "~@",
    "@x", "x@", "@.5", "(@)", "<@", "@?", "@-3", "=@+1", "@/2", "O@", "@ stones",
];

#[test]
fn files_are_decoded_or_refused() {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        "\u{feff}2\t7"
            .encode_utf16()
            .flat_map(order)
            .collect::<Vec<_>>()
    };
    for bytes in [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        "\u{feff}2 7".into(),
        b"Caf\xe9 list\n2 7".to_vec(),
    ] {
        assert_eq!(
            parse(&read_text(&bytes[..], "file").unwrap(), None).unwrap(),
            [2, 7]
        );
    }
    assert!(
        read_text(&utf16(u16::to_le_bytes)[2..], "file")
            .unwrap_err()
            .to_string()
            .contains("BOM")
    );
    assert!(
        read_text(std::io::repeat(b'1'), "stream")
            .unwrap_err()
            .to_string()
            .contains("16 MiB")
    );
    assert_eq!(
        read_text(&vec![b' '; MAX_BYTES][..], "file").unwrap().len(),
        MAX_BYTES
    );
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_written_list_reads_back(piles in vec(-1_000_000_000i64..=1_000_000_000, 1..9), small in any::<bool>(), gap in "(,|, | |;|\t)", form in 0usize..4) {
        let piles: Vec<_> = piles.iter().map(|pile| if small { pile % 1000 } else { *pile }).collect();
        let list = piles.iter().map(i64::to_string).collect::<Vec<_>>().join(&gap);
        let text = [list.clone(), format!("{{{list}}}"), format!("Input: piles = ({list})\nOutput: 3"), format!("A title\n{list}\n")];
        prop_assert_eq!(parse(&text[form], None).unwrap(), piles);
    }

    #[test]
    fn one_damaged_cell_never_gives_other_piles(piles in vec(10i64..100, 2..7), layout in 0usize..15, cell in 0usize..6, damage in 0usize..DAMAGE.len()) {
        let layout = &layouts(piles.len())[layout];
        let filled = |damaged: Option<usize>| {
            let text = |at: usize| if damaged == Some(at) { DAMAGE[damage] } else { "@" }.replace('@', &piles[at].to_string());
            (0..piles.len()).fold(layout.clone(), |file, at| file.replacen('@', &text(at), 1))
        };
        let good = cases(&filled(None), None).unwrap();
        prop_assert!(good.contains(&piles));
        let damaged = filled(Some(cell % piles.len()));
        prop_assert!(cases(&damaged, None).map_or_else(|error| error.is_refusal(), |read| read == good), "{}", damaged);
    }

    #[test]
    fn no_word_in_another_column_drops_a_row(word in "(average|mean|total [a-z]{1,4}|[a-z]{4} sum|#[A-Z]{2}|\\?|-|)", row in 0usize..3) {
        let line = |at: usize| format!("{},{}\n", if at == row { &word } else { "plain" }, [2, 7, 10][at]);
        let read = parse(&format!("level,piles\n{}", (0..3).map(line).collect::<String>()), None);
        prop_assert_eq!(read.unwrap(), [2, 7, 10]);
    }

    #[test]
    fn no_text_panics(text in "(piles|stones|Output|Input|n =|array|Total|\\{\"|[0-9]{1,3}|[-+.,;:=#/*|\"'()\\[\\]{} \t\n]|é|−|\u{202f}){0,24}") {
        prop_assert!(parse(&text, None).map_or_else(|error| error.is_refusal(), |piles| !piles.is_empty()));
    }
}
