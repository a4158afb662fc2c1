"""Give lists a language, and make way for the wider vocabulary."""

import hashlib
import json

from django.db import migrations, models

# The earlier starter list: a digest of each term as it was shipped, and its forms.
EARLIER = [
    "6a2a6577 negro|negroes|negress|negresses|negroid",
    "a1b4fbba nigger|niggers|darkie|darkies|darky|darkey|darkeys|pickaninny|pickaninnies|piccaninny|piccaninnies|golliwog|golliwogs|coon song|coon songs",
    "a1e45e10 coloured people|colored people|coloured person|colored person|coloured persons|colored persons|coloured man|colored man|coloured men|colored men|coloured woman|colored woman|coloured women|colored women|coloured children|colored children|coloured boy|colored boy|coloured girl|colored girl|coloured servant|colored servant|coloured troops|colored troops|colored soldiers|coloured school|colored school|colored schools|coloured students|colored students|coloured races|colored races|coloureds|coloreds",
    "86b5dc50 mulatto|mulattos|mulattoes|mulatta|quadroon|quadroons|octoroon|octoroons",
    "6032eeea half-caste|half-castes|half-breed|half-breeds",
    "7ecce022 miscegenation",
    "24b1a438 blackface|blacked up|minstrel show|minstrel shows",
    "155f62a7 kaffir|kaffirs|kafir|kafirs|caffre|caffres|kaffer|kaffers",
    "486b08dd coolie|coolies",
    "817f930c chinaman|chinamen|chinky|japs|gook|gooks|paki|pakis|wog|wogs|dago|dagoes|wetback|wetbacks",
    "5b3e535d orientals|asiatics|oriental people|oriental man|oriental men|oriental woman|oriental women|oriental race|oriental races|yellow peril|yellow race",
    "5f4029da gypsy|gypsies|gipsy|gipsies",
    "fa0ee7a8 tinkers|tinker family|tinker woman|tinker women|tinker children|tinker camp|pikey|pikeys",
    "b55c77b0 illegal alien|illegal aliens|illegal immigrant|illegal immigrants|illegals",
    "c0a3f925 inferior race|inferior races|lower races|backward races|subject races|master race|racial purity|racial hygiene",
    "cb418d06 race riot|race riots",
    "b4520a83 Japanese evacuation|Japanese relocation|Japanese evacuees|relocation center|relocation centers",
    "bddc3bb3 eskimo|eskimos|esquimau|esquimaux",
    "2b3cce62 red indian|red indians|redskin|redskins|injun|injuns|squaw|squaws",
    "e18e7497 aborigine|aborigines|aboriginals|blackfellow|blackfellows",
    "454fd4ad hottentot|hottentots",
    "6cfcf644 bushmen|bushwoman|bushwomen",
    "e705689d pygmies|pigmies|pygmy people|pygmy tribe|pygmy tribes",
    "1c7252a8 lapps|laplander|laplanders",
    "bcd81e2b savages|savage tribe|savage tribes|savage race|savage races|savage people|savage peoples|noble savage",
    "d6cfa637 uncivilised|uncivilized|semi-civilised|semi-civilized|half-civilised|half-civilized|civilising mission|civilizing mission",
    "cf3a59a1 primitive people|primitive peoples|primitive tribe|primitive tribes|primitive race|primitive races|primitive society|primitive societies|primitive culture|primitive cultures",
    "090c9674 natives|native boy|native boys|native girl|native girls|native man|native men|native woman|native women|native children|native servant|native servants|native chief|native chiefs|native hut|native huts|native village|native bearers|native porters",
    "ee2e6614 houseboy|houseboys|house-boy|house-boys",
    "1ed27f8a witch doctor|witch doctors|witchdoctor|witchdoctors",
    "45c298c7 cannibals|cannibal tribe|cannibal tribes|head-hunters|headhunters",
    "32622fc7 Indian Mutiny|Sepoy Mutiny",
    "4d2b5da1 punitive expedition|punitive expeditions|pacification of",
    "002729b3 dark continent|darkest Africa",
    "1ca536f3 third world",
    "a7a818d8 slaves|a slave|female slave|male slave|slave girl|slave boy|slave woman|slave women|slave children|house slave",
    "527e43ca slave owner|slave owners|slaveowner|slaveowners|slave master|slave masters|slaveholder|slaveholders|slave holder|slave holders",
    "c09d90aa runaway slave|runaway slaves|fugitive slave|fugitive slaves",
    "69e16a77 slave mistress|slave concubine",
    "304528e2 mohammedan|mohammedans|mahommedan|mahommedans|mahomedan|mahomedans|mahometan|mahometans|muhammadan|muhammadans|moslem|moslems|mussulman|mussulmans",
    "fdc6aa56 mohammedanism|mahommedanism|mahometanism|muhammadanism",
    "6812ee14 hindoo|hindoos",
    "946d22d8 heathen|heathens|heathenism|infidel|infidels|idolaters|idolators|devil worshippers",
    "e63a3138 papist|papists|popish|popery|romish|romanist|romanists",
    "e5de8fdb jewess|jewesses",
    "a3f2caa0 kike|kikes|yids|jew boy|jewboy|Christ-killers",
    "89fc88aa Jewish question|Jewish problem|non-Aryan|non-Aryans",
    "3317f386 cripple|cripples|crippled",
    "cc090a82 handicapped|the disabled",
    "aafe7ebd wheelchair-bound|confined to a wheelchair",
    "75fdd881 deaf and dumb|deaf-mute|deaf-mutes|deafmute|deafmutes",
    "026d0870 mentally retarded|mental retardation|retarded child|retarded children|retardates|feeble-minded|feebleminded|feeble-mindedness|mental defective|mental defectives|mentally defective|mental deficiency|mentally deficient|mentally subnormal|educationally subnormal|mentally handicapped|mental handicap",
    "d7399eec imbecile|imbeciles|idiots|idiocy|cretin|cretins|moron|morons",
    "cc8fd435 mongolism|mongoloid|mongoloids|mongol child|mongol children",
    "7d2c618a spastics|spastic child|spastic children",
    "872951cc midget|midgets|freak show|freak shows",
    "a27d89c7 leper|lepers",
    "ea081bd3 lunatic|lunatics|the insane|madhouse|madhouses|madman|madmen|madwoman",
    "0ede2624 committed suicide|commit suicide|commits suicide|committing suicide",
    "1c03c72a homosexuals|a homosexual|practising homosexual|practicing homosexual",
    "cb53fe78 sodomite|sodomites|sexual deviant|sexual deviants|sexual deviance|sexual deviation|sexual invert|sexual inverts|sexual inversion|sexual perversion|sexual pervert|sexual perverts|unnatural vice|unnatural offence|unnatural offences",
    "149e4c56 poofter|poofters|bull dyke|bulldyke|tranny|trannies|shemale|she-male",
    "4e9bbc34 sexual preference|gay lifestyle|homosexual lifestyle",
    "6c379730 transvestite|transvestites|transsexuals|transgendered",
    "d94a301f sex change|sex-change operation|born a man|born a woman",
    "7dfbf28a a hermaphrodite|hermaphrodites",
    "bcd582b8 illegitimate child|illegitimate children|illegitimate son|illegitimate daughter|bastard child|bastard children|bastard son|bastard daughter",
    "1f5f9656 fallen woman|fallen women|common prostitute|common prostitutes|loose women|harlot|harlots|whore|whores",
    "2992c7f0 lower orders|undeserving poor|criminal classes|white trash",
]
EARLIER_ABOUT = (
    "It is short on purpose and leans to British and North American usage.",
    "It follows usage in Britain, North America, Australasia and South Africa.",
)
# The vocabulary's entry for each term that it lists under another first form.
RENAMED = {
    "coloured people": "coloured",
    "orientals": "oriental",
    "bushmen": "bushman",
    "primitive people": "primitive",
    "Indian Mutiny": "indian mutiny",
    "Jewish question": "jewish question",
    "spastics": "spastic",
}
SHIPPED_COLUMNS = """
    wording key other_forms category explanation advice suggestion except_phrases priority
""".split()
MOVED_TERMS = ("illegal alien", "Japanese evacuation")


def give_languages(apps, schema_editor):
    apps.get_model("terms", "TermList").objects.filter(english_only=True).update(language="en")


def mark_unedited_terms(apps, schema_editor):
    """The next start renews them, and adds no entry that shares a form with any of the others."""
    offered = apps.get_model("terms", "OfferedTerm")
    starter = apps.get_model("terms", "TermList").objects.filter(is_starter=True).first()
    if not starter:
        return
    starter.about = starter.about.replace(*EARLIER_ABOUT)
    starter.save()
    for line in EARLIER:
        shipped, _, forms = line.partition(" ")
        forms = forms.split("|")
        term = starter.terms.filter(wording=forms[0], except_fonds=None).first()
        if term and digest(term) == shipped:
            offered.objects.filter(wording=forms[0]).delete()
            columns = [getattr(term, column) for column in SHIPPED_COLUMNS]
            offered.objects.get_or_create(
                wording=RENAMED.get(forms[0], forms[0]), defaults={"shipped": columns}
            )
            if forms[0] in MOVED_TERMS:
                move_flags(apps, forms)
        else:
            offered.objects.bulk_create(map(offered, forms), ignore_conflicts=True)
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["terms_termlist", "analysis_flag"])


def digest(term):
    columns = "other_forms category explanation suggestion except_phrases priority".split()
    content = json.dumps([getattr(term, column) for column in columns])
    return hashlib.sha256(content.encode()).hexdigest()[:8]


def move_flags(apps, forms):
    """A flag is known by its code, so a new topic would ask decided ones again."""
    flags, code = apps.get_model("analysis", "Flag").objects, "Term: Incarceration and migration"
    words = "|".join(form.replace(" ", r"\W+") for form in forms)
    twin = flags.filter(
        field=models.OuterRef("field"), fingerprint=models.OuterRef("fingerprint"), code=code
    )
    own = flags.filter(origin="term", code="Term: Race and ethnicity", matched__iregex=f"^({words})$")
    own.filter(~models.Exists(twin)).update(code=code)


class Migration(migrations.Migration):
    dependencies = [("terms", "0002_priorities")]

    operations = [
        migrations.AddField("termlist", "language", models.CharField(blank=True, max_length=3)),
        migrations.AddField("term", "advice", models.TextField(blank=True, default="", db_default="")),
        migrations.AddField(
            "term", "headings_only", models.BooleanField(db_default=False, default=False)
        ),
        migrations.AddField("offeredterm", "shipped", models.JSONField(null=True)),
        migrations.CreateModel(
            "VocabularyEdition",
            [("digest", models.CharField(max_length=32, primary_key=True, serialize=False))],
        ),
        migrations.RunPython(give_languages),
        migrations.RunPython(mark_unedited_terms),
        migrations.RemoveField("termlist", "english_only"),
    ]
