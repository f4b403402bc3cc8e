//! Diploid genes: how they are declared, expressed, inherited, given and kept.

use faunarium::{Command, Options, Session};
use faunarium_tests::{Sketch, Trial};

use crate::command::faunarium_in;
use crate::{assert_near, assert_says};

const COAT: &str = "coat = gene('pale', { choices = { 'dark', 'brown', 'pale' }, chromosome = 1 })";
const SIZE: &str = "size = gene(2, { chromosome = 1, position = 10, loci = 2, min = 0, max = 9 })";

/// A species `a` with these agents. In `code`, which runs once, they are `one` and `two`.
fn sketch(declared: &str, agents: &str, code: &str) -> Sketch {
    let find = |id| format!("world.agents():where('id', '==', {id}):random()");
    Sketch::new(&format!(
        "world: {{ space: none }}\nrules: rules.lua\nspecies: {{ a: {{ agents: [{agents}] }} }}"
    ))
    .species("a", declared)
    .rules(&format!("setup = function() local one, two = {}, {} {code}\nend", find(1), find(2)))
}

fn printed(genes: &str, agents: &str, code: &str) -> String {
    sketch(&format!("genes = {{ {genes} }}"), agents, code).open().printed()
}

fn texts(trial: &Trial, field: &str) -> Vec<String> {
    trial.session.agents().map(|agent| agent.text(field).unwrap()).collect()
}

#[test]
fn an_earlier_choice_is_dominant_and_so_is_true() {
    let agents = "{ coat: [pale, dark] }, { coat: [brown, pale] }";
    assert_eq!(
        printed(COAT, agents, "print(one.coat, two.coat, one:copies('coat', 'dark'))"),
        "dark brown 1"
    );
    let genes =
        "horns = gene(false, { loci = 1 }), ill = gene(false, { loci = 1, choices = { false, true } })";
    let agents = "{ horns: [false, true], ill: [false, true] }";
    assert_eq!(printed(genes, agents, "print(one.horns, one.ill)"), "true false");
}

#[test]
fn numbers_blend_by_dominance_and_loci_are_averaged() {
    let genes = format!(
        "{SIZE}, reach = gene(0, {{ loci = 2, dominance = 0.75 }}), litter = gene(1, {{ loci = 1, whole = true }}),
         tenth = gene(0.1, {{ loci = 30 }}), w = gene({{ 1, 2 }}, {{ chromosome = 2 }})"
    );
    let agents = "{ size: [1, 2, 3, 8], reach: [4, 0, 1, 1], litter: [1, 4], w: [0, 1, 5, 5] }, {}";
    let code =
        "print(one.size, one.reach, one.litter, one.tenth == 0.1, one.w[1], one.w[2], two.w_alleles[3])";
    assert_eq!(printed(&genes, agents, code), "3.5 2 3 true 0.5 5 2");
}

#[test]
fn any_write_keeps_the_value_and_the_alleles_in_step_for_groups_too() {
    let code = "local all = world.agents()
        for _ = 1, 50 do all:where('coat', '==', 'dark'):count() all:mean('size') end
        one.coat, one.size = 'brown', 70
        print(one.coat_alleles[1], one.coat_alleles[2], one.size_alleles[4], all:mean('size'))
        two.coat_alleles[2], two.size = 'dark', { 0, 0, 0, 4 }
        print(two.coat, all:where('coat', '==', 'dark'):count(), all:mean('size'))
        one.w[2] = 7
        print(unpack(one.w_alleles))
        print(one:reproduce({ coat = { 'pale', 'dark' } }).coat)";
    let genes = format!("{COAT}, {SIZE}, w = gene({{ 1, 2 }}, {{ chromosome = 2 }})");
    assert_eq!(printed(&genes, "{}, {}", code), "brown brown 9 5.5; dark 1 5; 1 1 7 7; dark");
}

#[test]
fn a_cross_of_double_heterozygotes_gives_mendels_ratios() {
    let declared =
        "genes = { round = gene(true, { chromosome = 1 }), yellow = gene(true, { chromosome = 2 }) }";
    let code = "for _ = 1, 16000 do one:reproduce { mate = one } end
        for _, round in ipairs { true, false } do for _, yellow in ipairs { true, false } do
          print(world.agents():where('round', '==', round):where('yellow', '==', yellow):count())
        end end";
    let trial = sketch(declared, "{ round: [true, false], yellow: [true, false] }", code).open();
    for (count, expected) in
        crate::numbers(&trial.printed()).into_iter().zip([9000.0, 3000.0, 3000.0, 1000.0])
    {
        assert_near(count, expected, 4.0 * f64::sqrt(expected));
    }
}

#[test]
fn with_no_mate_a_child_is_a_clone_and_each_allele_mutates_by_itself() {
    let declared =
        "params = { often = 0.2 }, genes = { n = gene(0, { choices = { 0, 1 }, loci = 1, rate = 'often' }) }";
    let code = "for _ = 1, 5000 do one:reproduce() end print(world.agents():heterozygosity())
        for _ = 1, 5000 do two:mutate('n') assert(two.n == two:copies('n', 1) / 2) end";
    let trial = sketch(declared, "{}, {}", code).open();
    assert_near(crate::numbers(&trial.printed())[0], 2.0 * 0.2 * 0.8, 0.025);
    assert_eq!(
        printed(SIZE, "{ size: [1, 2, 3, 4] }", "print(unpack(one:reproduce().size_alleles))"),
        "1 2 3 4"
    );
}

/// Morgan's cross: a white-eyed mother and a red-eyed father have red daughters and white sons.
#[test]
fn a_son_takes_his_only_x_from_his_mother() {
    let declared =
        "sexes = true, genes = { eye = gene('red', { choices = { 'red', 'white' }, chromosome = 'X' }) }";
    // The father's second allele is never read.
    let agents = "{ sex: female, eye: white }, { sex: male, eye: [red, white] }";
    let code = "for _ = 1, 500 do one:reproduce { mate = two } two:reproduce { mate = one } end
        for _ = 1, 20 do assert(one:reproduce({ mate = two, sex = 'female' }).eye == 'red') end
        local males = world.agents():where('sex', '==', 'male')
        print(two:copies('eye', 'white'), males:heterozygosity(), math.round(males:frequency('eye', 'red') * males:count(), 6))";
    let trial = sketch(declared, agents, code).open();
    assert_eq!(trial.printed(), "0 nil 1");
    let children: Vec<_> = texts(&trial, "sex").into_iter().zip(texts(&trial, "eye")).skip(2).collect();
    assert!(children.iter().all(|(sex, eye)| (sex == "male") == (eye == "white")));
    assert_near(children.iter().filter(|(sex, _)| sex == "male").count() as f64, 500.0, 64.0);
}

#[test]
fn a_sex_that_is_only_compared_with_gets_no_warning() {
    let mut trial =
        Sketch::new("species: { a: { count: 9 } }\nmetrics: { m: { count: a, where: sex == female } }")
            .species("a", "sexes = true, step = function(me) if me.sex == 'male' then me:die() end end")
            .open();
    trial.run(1);
    assert_eq!(trial.metric("m"), trial.metric("a"));
    assert_eq!(trial.warned(), "");
}

#[test]
fn founders_take_frequencies_of_alleles_or_of_genotypes() {
    let measured = |start: &str| {
        let mut trial = Sketch::new(&format!(
            "species: {{ a: {{ count: 8000, genes: {{ coat: {start} }} }} }}
metrics: {{ p: {{ frequency: a.coat, allele: dark }}, f: {{ inbreeding: a }}, seen: {{ count: a, where: coat == dark }} }}"
        ))
        .species("a", &format!("genes = {{ {COAT} }}"))
        .open();
        [trial.metric("p"), trial.metric("f"), trial.metric("seen") / 8000.0]
    };
    for (start, expected) in [
        ("{ choice: [dark, pale], weights: [3, 7] }", [0.3, 0.0, 0.51]),
        ("{ choice: [[dark, dark], pale], weights: [3, 7] }", [0.3, 1.0, 0.3]),
        ("[dark, pale]", [0.5, -1.0, 1.0]),
    ] {
        measured(start)
            .into_iter()
            .zip(expected)
            .for_each(|(value, expected)| assert_near(value, expected, 0.035));
    }
}

#[test]
fn species_with_the_same_loci_interbreed_and_others_do_not() {
    let with_mate = |mate: &str| {
        Sketch::new(
            "rules: rules.lua
species: { a: { count: 3, genes: { coat: dark } }, b: { script: a, count: 3 }, c: { count: 1 } }",
        )
        .species("a", &format!("genes = {{ {COAT} }}"))
        .species("c", &format!("genes = {{ {SIZE} }}"))
        .rules(&format!(
            "setup = function() print(world.agents():fst('species', 'coat'))
               print(unpack(world.agents('a'):random():reproduce({{ mate = world.agents('{mate}'):random() }}).coat_alleles))
             end"
        ))
    };
    assert_eq!(with_mate("b").open().printed(), "1; dark pale");
    assert_says(&with_mate("c").failure(), &["`a` cannot breed with `c`", "rules.lua:2"]);
}

#[test]
fn a_genome_a_command_and_a_pedigree_carry_the_alleles() {
    let agents = "{ sex: male, coat: [pale, dark], size: [1, 2, 3, 4] }";
    let sketch = sketch(&format!("sexes = true, genes = {{ {COAT}, {SIZE} }}"), agents, "");
    let mut trial = sketch.open();
    let genome = trial.session.agent(1).unwrap().genome();
    assert_eq!(genome, "format: 1\nspecies: a\ngenes:\n  coat: [pale, dark]\n  size: [1, 2, 3, 4]\n");
    trial.session.command(Command::SpawnGenome { genome, species: None, at: None }).unwrap();
    trial
        .session
        .command(Command::Edit { id: 1, field: "coat".into(), value: "[brown, pale]".into() })
        .unwrap();
    assert_eq!(texts(&trial, "coat"), ["brown", "dark"]);
    assert_eq!(trial.numbers("size"), [2.5, 2.5]);

    assert!(faunarium_in(&sketch.path(), &["run", ".", "--pedigree", "lives.csv"]).status.success());
    let lives = std::fs::read_to_string(sketch.path().join("lives.csv")).unwrap();
    assert_says(&lives, &["coat,coat_alleles,sex,size,size_alleles", ",male,2.5,\"[1,2,3,4]\""]);
}

#[test]
fn a_reload_doubles_a_gene_keeps_its_alleles_and_expresses_them_anew() {
    let sketch = sketch("genes = { n = 1 }", "{ n: 3 }", "");
    let mut trial = sketch.open();
    let mut reload = |gene: &str, edit: Option<&str>| {
        sketch.write("scenario.yaml", "world: { space: none }\nrules: rules.lua\nspecies: { a: }");
        sketch.write_species("a", &format!("genes = {{ {gene} }}"));
        trial.session.reload().unwrap();
        if let Some(value) = edit {
            trial.session.command(Command::Edit { id: 1, field: "n".into(), value: value.into() }).unwrap();
        }
        let agent = trial.session.agent(1).unwrap();
        agent.number("n").or(agent.number("m")).unwrap()
    };
    assert_eq!(reload("n = gene(1, { loci = 1 })", None), 3.0);
    assert_eq!(reload("n = gene(1, { loci = 1, max = 9 })", Some("[2, 6]")), 4.0);
    assert_eq!(reload("n = gene(1, { loci = 1, dominance = 1 })", None), 6.0);
    assert_eq!(reload("m = gene(1, { loci = 2, was = 'n' })", None), 2.5);
    assert_eq!(reload("m = 0", None), 2.5);
}

#[test]
fn a_diploid_run_is_the_same_when_saved_rewound_or_not_compiled() {
    let options = Options::new().seed(3).set("params.pairs=5").set("species.mouse.params.migration=0.1");
    let after = |session: &mut Session, ticks| {
        (0..ticks).for_each(|_| session.step().unwrap());
        (session.hash(), session.state().vcf().unwrap())
    };
    let mut session = Session::open("drift", &options).unwrap();
    let folder = tempfile::tempdir().unwrap();
    after(&mut session, 5);
    session.save(folder.path().join("run.fauna")).unwrap();
    let end = after(&mut session, 10);

    session.rewind(2).unwrap();
    assert_eq!(after(&mut session, 13), end);
    assert_eq!(after(&mut Session::open(folder.path().join("run.fauna"), &Options::new()).unwrap(), 10), end);
    assert_eq!(after(&mut Session::open("drift", &options.jit(false).threads(1)).unwrap(), 15), end);
}

#[test]
fn vcf_has_a_phased_line_for_each_locus_and_is_refused_with_none() {
    let eye = "eye = gene(true, { chromosome = 'X', position = 2.5 })";
    let declared = format!("sexes = true, genes = {{ {COAT}, {eye}, n = gene(0, {{ loci = 1 }}) }}");
    let agents = "{ sex: female, coat: [dark, pale], eye: [true, false] }, { sex: male, n: [0.5, 0] }";
    let text = sketch(&declared, agents, "").open().session.state().vcf().unwrap().replace('\t', " ");
    let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with("##")).collect();
    assert_eq!(
        lines,
        [
            "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a_1 a_2",
            "1 1 coat A C,G . PASS CM=0;VALUES=pale,dark,brown GT 1|0 0|0",
            "X 2500001 eye A C . PASS CM=2.5;VALUES=true,false GT 0|1 0",
            "unlinked.n 1 n A C . PASS CM=0;VALUES=0,0.5 GT 0|0 1|0",
        ]
    );

    let folder = tempfile::tempdir().unwrap();
    let refused = faunarium_in(folder.path(), &["run", "moran", "--vcf", "out.vcf"]);
    assert_says(&String::from_utf8_lossy(&refused.stderr), &["there are no diploid genes"]);
    assert!(!refused.status.success() && !folder.path().join("out.vcf").exists());
}

#[test]
fn a_mistake_in_a_declaration_is_explained() {
    for (options, message) in [
        ("0, { position = 3 }", "`position` is only for a gene that has a `chromosome`"),
        ("0, { dominance = 1 }", "`dominance` is only for"),
        ("0, { loci = 1, dominance = 2 }", "a share from 0 to 1"),
        ("0, { loci = 0 }", "a whole number, 1 or more"),
        ("0, { loci = 1e12 }", "at most 50,000 loci"),
        ("0, { chromosome = 'X' }", "an X needs sexes"),
        ("0, { chromosome = 1.5 }", "a whole number, a name"),
        ("0, { chromosome = { 1, 2 }, loci = 1 }", "more chromosomes than loci"),
        ("0, { chromosome = 1, position = -1 }", "centimorgans from 0 up"),
        ("0, { chromosome = 1, position = { 1, 2 }, loci = 3 }", "3 loci, but 2 positions"),
        ("0, { chromosome = 1, loci = 5000 }", "at most 2000 centimorgans"),
        ("0, { length = 3, loci = 2 }", "has 3 loci, not 2"),
        ("'a', { loci = 1 }", "`g` cannot be diploid"),
        ("true, { loci = 2 }", "only one locus"),
        ("true, { loci = 1, dominance = 1 }", "the earlier in `choices` is dominant"),
        ("0, { loci = 1 }), g_alleles = (1", "adds the field `g_alleles`"),
        ("0, { length = 3, layers = { { 'a' }, { 'b' } } }", "a list of 2 numbers"),
    ] {
        let failure = sketch(&format!("genes = {{ g = gene({options}) }}"), "", "").failure();
        assert_says(&failure, &[message, "a.lua:1"]);
    }
}

#[test]
fn a_mistake_in_a_script_or_a_scenario_is_explained() {
    let declared = format!("sexes = true, genes = {{ {COAT}, {SIZE}, plain = 1 }}");
    for (code, message) in [
        ("one:reproduce()", "needs a mate"),
        ("one:reproduce { mate = two }", "both parents are male"),
        ("one.sex = 'mael'", "male"),
        ("one.coat = 'drak'", "dark"),
        ("one.coat_alleles[1] = 3", "`coat` must be text"),
        ("one.size = { 1, 2, 3 }", "`size` has 4 alleles, not 3"),
        ("table.insert(one.size_alleles, 1)", "cannot change its length"),
        ("one:copies('plain', 1)", "`plain` is not a diploid gene"),
        ("world.agents():frequency('caot', 'dark')", "did you mean `coat`?"),
        ("world.agents():frequency('coat')", "an allele"),
        ("world.agents():fst('sx')", "did you mean `sex`?"),
    ] {
        assert_says(
            &sketch(&declared, "{ sex: male }, { sex: male }", code).failure(),
            &[message, "rules.lua:1"],
        );
    }
    for (line, message) in [
        ("metrics: { m: { frequency: a.coat } }", "needs a gene and one of its alleles"),
        ("metrics: { m: { frequency: a.coat, allele: drak } }", "dark"),
        ("metrics: { m: { heterozygosity: a.plain } }", "not a diploid gene"),
        ("metrics: { m: { inbreeding: b } }", "no species or tag `b`"),
        ("metrics: { m: { fst: a } }", "between: island"),
        ("metrics: { m: { fst: a, between: size_alleles } }", "holds a list"),
        ("metrics: { m: { count: a, between: sex } }", "`between` goes with `fst`"),
        ("events: [{ at: 1, spawn: { a: { state: { size: [1, 2] } } } }]", "4 alleles, not 2"),
        ("events: [{ at: 1, spawn: { a: { state: { size: 10 } } } }]", "9"),
    ] {
        let sketch = Sketch::new(&format!("species: {{ a: }}\n{line}")).species("a", &declared);
        assert_says(&sketch.failure(), &[message, "scenario.yaml:2"]);
    }
}
