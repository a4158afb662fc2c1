"""Capitalised words that are no person's name."""

from classifiers.dictionary import word_set

PLACES = word_set("""
    africa america americas antarctica arctic asia atlantic australia caribbean europe pacific
    afghanistan albania algeria angola arabia argentina armenia austria bangladesh barbados belgium
    bengal bermuda bolivia borneo bosnia botswana brazil britain bulgaria burma cambodia canada
    ceylon chile china colombia congo croatia cuba cyprus czechoslovakia denmark ecuador egypt
    england estonia ethiopia fiji finland france germany ghana greece greenland guatemala haiti
    holland honduras hungary iceland india indonesia iran iraq ireland israel italy jamaica japan
    java kenya korea kuwait latvia lebanon liberia libya lithuania madagascar malawi malaya
    malaysia malta mexico mongolia morocco mozambique nepal netherlands nicaragua nigeria norway
    pakistan palestine panama paraguay persia peru philippines poland portugal prussia rhodesia
    romania russia salvador scandinavia scotland serbia siam siberia singapore somalia spain sudan
    sweden switzerland syria taiwan tanzania thailand tibet trinidad tunisia turkey uganda ukraine
    uruguay venezuela vietnam wales yemen yugoslavia zambia zealand zimbabwe
    alabama alaska arizona arkansas california carolina colorado connecticut dakota delaware
    florida georgia
    hampshire hawaii idaho illinois indiana iowa jersey kansas kentucky louisiana maine
    maryland massachusetts michigan minnesota mississippi missouri montana nebraska nevada ohio
    oklahoma oregon pennsylvania tennessee texas utah vermont wisconsin wyoming york washington
    ala ariz calif colo conn fla mich minn mass neb okla penn tenn wis
    alberta columbia manitoba newfoundland ontario quebec saskatchewan queensland tasmania
    argyll cornwall cumbria devon dorset essex fife hebrides lothian middlesex norfolk orkney
    shetland skye somerset suffolk surrey sussex ulster
    aberdeen amsterdam antwerp athens atlanta auckland baltimore bangkok barcelona beijing beirut
    belfast berkeley berlin birmingham bombay bonn bordeaux boston brighton brisbane bristol
    brooklyn brussels budapest cairo calcutta cambridge canberra canterbury cardiff chicago
    cincinnati cleveland cologne copenhagen dallas delhi denver detroit dresden dublin dundee
    durham edinburgh exeter frankfurt geneva glasgow hamburg harlem harvard havana heidelberg
    helsinki hollywood honolulu houston indianapolis inverness istanbul jerusalem johannesburg
    kyoto lagos lansing leeds leicester leiden leipzig lisbon liverpool london madras madrid
    manchester manhattan manila melbourne memphis miami milan milwaukee minneapolis montreal
    moscow munich nairobi naples nashville newark newcastle nottingham orleans oslo ottawa oxford
    paris peking perth philadelphia pittsburgh portland prague princeton raleigh rome rotterdam
    seattle seoul shanghai sheffield southampton stanford stockholm tokyo toledo toronto
    vancouver venice vienna warsaw westminster winnipeg yale zurich
""")
PLACE_ENDINGS = ("shire", "ville", "burgh", "borough", "polis")
# The word after one of these is a place, a saint or a ship.
BEFORE_PLACE = word_set("st saint san santa fort ft mount mt lake loch port cape los las hms uss")

# A name before one of these belongs to a place, a body or a thing.
HEADS = word_set("""
    abbey academy agency airport archive archives arena associates association auditorium avenue
    award awards bank bay bequest boulevard bridge bros brothers building bureau canal castle
    cathedral cemetery center centre chair chapel church city clinic club co college commission
    committee company corp corporation cottage council county court creek crescent cup dam
    department district dormitory drive endowment estate factory farm fellowship festival
    foundation fund gallery gardens hall harbor harbour highway hospital hotel house inc industries
    infirmary inn institute institution island islands journal laboratories laboratory lab league
    lectures lectureship library limited lodge ltd magazine medal memorial mill mills mine monument
    motor motors mountain mountains museum observatory orchestra palace parish park place
    plantation press prize professorship program project quartet railroad railway ranch river road
    room scholarship school seminary show society square stadium station street studio studios
    close lane wynd monastery quay tunnel
    terrace theater theatre tower township trophy trust union university valley works
""")
# What catalogues describe. These follow names, and are never part of one.
DOCUMENTS = word_set("""
    papers correspondence letter letters collection photograph photographs diary diaries notes
    records files file manuscript manuscripts family families portrait memoirs obituary report
    reports interview scrapbook clippings postcard postcards speeches writings miscellaneous
    biography articles minutes telegram typescript
""")
CALENDAR = word_set("""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday
    saturday sunday christmas easter
""")
