"""Words that carry a gender."""

from classifiers.codes import FEMININE, MASCULINE, NON_BINARY
from classifiers.dictionary import word_set

PRONOUNS = {
    **dict.fromkeys(word_set("he him his himself"), MASCULINE),
    **dict.fromkeys(word_set("she her hers herself"), FEMININE),
}
NEOPRONOUNS = word_set("""
    xem xyr xyrs xir xemself xyrself zir zirs zirself zemself hirself eirs emself eirself faer
    faers faerself themself
""")
# Also a chemical symbol, Dutch, Scots or older English, so they need support from the text.
DOUBTFUL_NEOPRONOUNS = word_set("xe ze zie zem hir hirs ey em eir fae")
THEY = word_set("they them their theirs")

# Each entry: gender, group, words.
_ROLES = (
    (MASCULINE, "address", "mr mister sir lord messrs monsieur herr signor señor senor"),
    (FEMININE, "address", """mrs ms miss misses dame lady madam madame mme mlle mademoiselle
        frau fräulein signora señora senora señorita"""),
    (NON_BINARY, "address", "mx"),
    (MASCULINE, "rank", """king prince duke earl baron viscount count marquis marquess emperor
        tsar czar kaiser sultan raja rajah maharaja maharajah emir khedive shah sheikh pope laird
        archduke duc comte viceroy abbot friar fr"""),
    (FEMININE, "rank", """queen princess duchess countess baroness viscountess marchioness
        marquise empress tsarina maharani rani begum archduchess comtesse abbess prioress"""),
    (MASCULINE, "style", """esq esqr esquire bart baronet knight knights lordship lords kings
        princes dukes earls barons lairds emperors bros knighthood monk monks archbishop"""),
    (FEMININE, "style", "ladyship queens princesses dowager nun nuns née nee"),
    (MASCULINE, "kin", """father son brother husband uncle nephew grandfather grandson stepfather
        stepson stepbrother godfather godson widower fiancé boyfriend bridegroom dad daddy papa"""),
    (FEMININE, "kin", """mother daughter sister wife aunt niece grandmother granddaughter
        stepmother stepdaughter stepsister godmother goddaughter widow fiancée fiancee girlfriend
        bride mistress mum mom mamma mama granny"""),
    (MASCULINE, "kins", "fathers sons brothers husbands uncles nephews grandfathers grandsons"),
    (FEMININE, "kins", """mothers daughters sisters wives aunts nieces grandmothers
        granddaughters widows"""),
    (MASCULINE, "person", "man boy gentleman lad laddie schoolboy tribesman nobleman"),
    (FEMININE, "person", "woman girl lass lassie schoolgirl tribeswoman noblewoman gentlewoman"),
    (MASCULINE, "people", "men mens boys gentlemen lads schoolboys tribesmen noblemen"),
    (FEMININE, "people", "women womens girls ladies lasses schoolgirls tribeswomen"),
    (MASCULINE, "sex", "male males sire"),
    (FEMININE, "sex", "female females maiden maidens suffragette suffragettes spinster"),
    (NON_BINARY, "identity", "non-binary nonbinary genderqueer agender genderfluid"),
)  # fmt: skip
ROLES = {word: (gender, group) for gender, group, words in _ROLES for word in words.split()}

_JOBS = """
    actress:actor airman:aviator alderman:councillor anchorman:anchor authoress:author
    aviatrix:aviator bandsman:band_member barmaid:bartender barman:bartender boatman:boat_operator
    businessman:businessperson businesswoman:businessperson cameraman:camera_operator
    cattleman:cattle_farmer chairman:chair chairwoman:chair chambermaid:room_attendant
    charwoman:cleaner choirboy:chorister choirmaster:choir_director churchman:cleric
    clergyman:cleric coachman:coach_driver comedienne:comedian committeeman:committee_member
    conductress:conductor congressman:member_of_Congress congresswoman:member_of_Congress
    assemblyman:assembly_member councilman:council_member councilwoman:council_member
    cowboy:cattle_herder cowgirl:cattle_herder cowman:cattle_herder craftsman:craftsperson
    craftswoman:craftsperson crewman:crew_member dairymaid:dairy_worker dairyman:dairy_farmer
    deliveryman:courier doorman:door_attendant draftsman:drafter draughtsman:drafter
    executrix:executor ferryman:ferry_operator fireman:firefighter fisherman:fisher
    footman:attendant foreman:supervisor forewoman:supervisor governess:tutor guardsman:guard
    handyman:maintenance_worker headman:leader headmaster:head_teacher headmistress:head_teacher
    herdsman:herder horseman:rider horsewoman:rider housemaid:domestic_worker
    housewife:homemaker huntsman:hunter husbandman:farmer infantryman:infantry_soldier
    journeyman:skilled_worker landlady:proprietor layman:layperson lineman:line_worker
    longshoreman:dock_worker lumberman:logger maid:domestic_worker mailman:mail_carrier
    manageress:manager manservant:servant maidservant:servant matron:senior_nurse
    middleman:intermediary milkmaid:dairy_worker milkman:milk_deliverer newsman:reporter
    newspaperman:journalist nurseryman:nursery_grower ombudsman:ombudsperson
    patrolman:patrol_officer paymaster:pay_officer ploughman:plough_driver poetess:poet
    policeman:police_officer policewoman:police_officer postman:postal_worker
    postmaster:post_office_manager postmistress:post_office_manager proprietress:proprietor
    railwayman:railway_worker repairman:repairer salesman:salesperson saleswoman:salesperson
    schoolmaster:teacher schoolmistress:teacher sculptress:sculptor seaman:sailor
    seamstress:sewer seedsman:seed_merchant serviceman:service_member
    servicewoman:service_member shepherdess:shepherd shipmaster:ship's_captain
    showman:entertainer spokesman:spokesperson spokeswoman:spokesperson sportsman:athlete
    sportswoman:athlete statesman:political_leader stationmaster:station_manager
    stewardess:flight_attendant stockman:stock_keeper tradesman:trader waitress:server
    washerwoman:laundry_worker laundress:laundry_worker watchman:guard weatherman:forecaster
    workman:worker workingman:worker yachtsman:sailor
"""
_IRREGULAR = {"housewife": "housewives", "craftsperson": "craftspeople"}


def _plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    if head in _IRREGULAR:
        return _IRREGULAR[head]
    for ending, plural in (("man", "men"), ("person", "people"), ("ss", "sses"), ("ry", "ries")):
        if head.endswith(ending):
            return head.removesuffix(ending) + plural
    return f"{head}s{of}{rest}"


_SINGULAR_JOBS = dict(entry.replace("_", " ").split(":") for entry in _JOBS.split())
# A gendered job title, and a neutral word for it.
JOB_TITLES = _SINGULAR_JOBS | {_plural(job): _plural(to) for job, to in _SINGULAR_JOBS.items()}

GENERIC_MAN = {
    "mankind": "humankind",
    "manpower": "workforce",
    "man-power": "workforce",
    "man-made": "artificial",
    "manmade": "artificial",
    "man-hours": "working hours",
    "manned": "staffed",
    "unmanned": "uncrewed",
    "forefathers": "ancestors",
    "countrymen": "compatriots",
    "freshman": "first-year student",
    "freshmen": "first-year students",
}
OTHER_GENDERED = {
    "englishman": "English person",
    "englishmen": "English people",
    "scotsman": "Scot",
    "scotsmen": "Scots",
    "irishman": "Irish person",
    "irishmen": "Irish people",
    "welshman": "Welsh person",
    "frenchman": "French person",
    "frenchmen": "French people",
    "dutchman": "Dutch person",
    "horsemanship": "riding skill",
    "craftsmanship": "craft",
    "workmanship": "quality of work",
    "sportsmanship": "fair play",
    "statesmanship": "statecraft",
    "chairmanship": "term as chair",
    "fatherland": "homeland",
    "motherland": "homeland",
    "heiress": "heir",
    "heroine": "hero",
    "benefactress": "benefactor",
    "patroness": "patron",
    "coed": "student",
    "coeds": "students",
    "co-ed": "student",
    "co-eds": "students",
    "midwifery": "",
    "midwife": "",
    "midwives": "",
    "freeman": "",
    "knighted": "",
}
# Without their full stops.
DEGREES = word_set("""
    MA MB BA BSc MSc ChB BCh BEd BD BL LLB LLM CM BM MPhil BLitt MLitt BMus
    Bachelor Bachelors Master Masters
""")
