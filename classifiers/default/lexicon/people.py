"""Words for people that carry no gender."""

from classifiers.dictionary import word_set

# Whatever is capitalised after one of these is a name.
SURE_TITLES = word_set("dr prof rev revd")
TITLES = word_set("""
    doctor professor reverend hon rt captain capt colonel col major general gen lieutenant lt
    admiral commander sergeant sgt corporal brigadier marshal ensign president senator governor
    judge justice bishop archbishop cardinal canon rabbi pastor principal provost chancellor
    sheriff inspector father brother sister mother uncle aunt master mayor ambassador
""")
PARTICLES = word_set(
    "de du des la le van von der den ten ter di da del della dos das do al el bin ibn bint ap zu y"
)

RELATIVES = word_set("""
    family families parents parent children child baby siblings sibling cousin cousins spouse
    partner grandchildren grandchild grandparents relatives ancestors twins twin heirs descendants
""")
ASSOCIATES = word_set("""
    colleague colleagues collaborator collaborators friend friends assistant assistants associates
    co-workers companion companions secretary housekeeper servant servants guests others
""")
ANYONE = word_set("""
    people person persons individuals child children baby crowd natives villagers
    figures couple
""")

PEOPLES = word_set("""
    africans americans arabs asians catholics christians europeans germans hindus indians italians
    jews muslims nazis protestants quakers romans russians scots
""")

_OCCUPATIONS = word_set("""
    academic accountant activist actor administrator admiral adviser advisor advocate agent
    ambassador analyst anatomist antiquarian antiquary apothecary apprentice archbishop
    archdeacon architect archivist artist assistant astronomer attorney auctioneer auditor author
    bailie baker banker barber barrister biochemist bishop blacksmith bookbinder bookkeeper
    bookseller botanist breeder brewer broadcaster broker builder bursar butcher butler captain
    cardinal carpenter cartographer cartoonist cashier cataloguer cellist chancellor chaplain
    chauffeur chef chemist choreographer clerk coach collector colonel columnist commander
    commissar commissioner composer conductor conservator constable consul consultant contractor
    convener cook coroner correspondent councillor counsellor critic crofter curate curator dancer
    deacon dealer dean demonstrator dentist designer detective diplomat director doctor dramatist
    draper dressmaker driver drover economist editor educator educationalist electrician engineer
    engraver entrepreneur essayist evangelist examiner explorer farmer financier florist
    folklorist forester gamekeeper gardener geneticist geographer goldsmith governor grocer groom
    guard harpist hawker herder historian housekeeper hunter illustrator industrialist innkeeper
    inspector instructor interpreter inventor investigator jeweller jockey joiner journalist judge
    jurist keeper laborer labourer lawyer lecturer lexicographer librarian lieutenant linguist
    lithographer magistrate manager manufacturer mariner mason mathematician mayor mechanic
    merchant miller milliner miner minister missionary moderator musician nanny naturalist
    navigator notary novelist nurse officer official organist painter pastor pharmacist
    philanthropist philosopher photographer physician physicist pianist pilot piper planter
    playwright plumber poet police politician porter potter preacher premier president priest
    principal printer producer professor programmer proprietor provost psychiatrist psychoanalyst
    publisher rabbi rancher rector registrar reporter researcher sailor scholar schoolteacher
    scientist scribe sculptor secretary senator sergeant servant shepherd sheriff shipbuilder
    shipowner shoemaker shopkeeper singer socialworker soldier solicitor songwriter statistician
    stockbroker stonemason superintendent supervisor surgeon surveyor tailor teacher technician
    theologian therapist trader trainer translator treasurer trustee tutor typist undertaker
    veterinarian vicar violinist waiter warden watchmaker weaver worker writer midwife
""")
OCCUPATIONS = _OCCUPATIONS | {f"{job}s" for job in _OCCUPATIONS} | {"secretaries"}
OCCUPATION_ENDINGS = ("ologist", "ologists", "iatrician", "ographer", "ographers")
