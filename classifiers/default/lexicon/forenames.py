"""Forenames. They help to find a name and never decide its gender code."""

from classifiers.dictionary import word_set

# After "Mrs", one of these is probably a husband's. They have no other special use.
HUSBANDS_FORENAMES = word_set("""
    aaron abraham adam adolf adolph alan alastair albert alec alexander alfred alistair allan allen
    alvin ambrose amos andrew angus anthony archibald arnold arthur augustus barry basil benjamin
    bernard bert bertram bill bob brian bruce calvin carl carlos cecil charles chas chester
    christopher clarence claude clifford clyde colin conrad cornelius cyril daniel david denis
    dennis derek donald douglas dugald duncan dwight ebenezer edgar edmund edward edwin elias
    elijah elmer emil eric ernest ernst eugene everett ewan ezra felix ferdinand fergus floyd
    francis frank franklin franz fred frederic frederick friedrich fritz gavin geo geoffrey georg
    george georges gerald gerard gilbert giovanni giuseppe glenn godfrey gordon graham gregory
    gustav guy hamish hans harold harry harvey hector heinrich henri henry herbert herman hermann
    hiram homer horace howard hubert hugh hugo humphrey iain ian irving isaac ivan jack jacob
    jacques james jas jeremiah jerome jim jno joe johann john jonathan jose josé joseph joshua
    josiah juan julian julius karl keith kenneth lachlan laurence lawrence leo leon leonard
    leopold lester lewis lionel lloyd louis ludwig luke luther malcolm marcus mark martin matthew
    maurice max michael milton montague morris moses murdo nathan nathaniel neil nicholas nigel
    norman oliver oscar oswald otto owen patrick paul pedro percy peter philip phillip pierre ralph
    randolph raymond reginald richard robert robt roderick roger roland ronald roy rudolf rudolph
    rufus rupert russell samuel seth sidney silas simon solomon stanley stephen steven stuart
    theodore thomas thos timothy tom vernon victor vincent walter warren wilbur wilfred wilhelm
    william willard winston wm wolfgang woodrow
    abel abner adrian alasdair algernon alonzo alton anson archie arne asa aubrey
    austin barnard barnaby bartholomew benedict bradford burton byron caleb carlton cedric clark
    clayton clement clinton clive craig curtis cuthbert cyrus desmond dudley edmond eli eliot
    elliott ellis emanuel emmett enoch ephraim erwin everard francois françois gabriel gary gideon
    giles gregor grover gustave harlan harrison hezekiah horatio ira irvin irwin isaiah
    jasper jeffrey jerry jesse joel jonas justin ken larry leland lemuel leroy levi lucius lyman
    magnus marshall marvin maxwell melvin mortimer morton murray myron nelson ninian noah noel
    obadiah orville percival perry phineas quentin reuben rex robbie rodney ross rowland
    sebastian septimus seymour sherman sigmund spencer stewart sylvester terence thaddeus tobias
    trevor virgil wallace wayne wendell wesley wilfrid willis zachariah
""")
# Only their neighbours show whether these are forenames.
ALSO_FORENAMES = word_set("april may june august will jan mar")
FORENAMES = HUSBANDS_FORENAMES | word_set("""
    abigail ada adele agatha agnes ahmed aileen aisha akira al alessandro alex alexandra ali alice
    alison amanda amelia amina amy ana andre andré andrea andreas angela anita ann anna anne annie
    anton antonio audrey barbara beatrice ben bertha bessie beth betsy betty beverly brenda bridget
    carmen carol caroline carolyn catherine cecilia celia charlie charlotte chris christina
    christine claire clara clare constance cynthia daisy dan daphne dave deborah diana diane dick
    dora doris dorothea dorothy edith edna eileen elaine eleanor elena elisabeth eliza elizabeth
    ella ellen elsa elsie emily emma erich esther ethel eva eve evelyn fanny fatima fiona flora
    florence frances francesco gertrude gladys grace gwen hannah harriet hassan hazel heather helen
    helena henrietta hilary hilda hiroshi ibrahim ida igor ingrid irene iris isabel isabella isobel
    jamie jane janet janice jean jeanne jeff jennie jennifer jenny jessica jessie jill jo joan
    joanna johanna josephine joyce judith judy julia julie karen kate katharine katherine kathleen
    katie kim kirsty kurt laura lee leslie lilian lillian lily linda lisa lois lorna louisa louise
    lucy luis lydia mabel madeleine maggie manuel marcel margaret margery maria maría marian
    marianne marie marilyn mario marion marjorie marjory martha mary matilda maud maureen mei
    michel michelle mike mildred miriam mohammed molly monica muhammad muriel nancy naomi nell
    nina nora norah olga olive olivia omar pablo pamela pat patricia paula pauline peggy penelope
    phoebe phyllis pietro priya rachel rebecca rita robin rosa rosalind rose rosemary ruth sally
    sam sandra sara sarah sheila shirley sophia sophie stella steve sue susan susanna suzanne sybil
    sylvia ted teresa theresa tony ursula valerie vera victoria violet virginia vivian vladimir wei
    hope faith joy dawn pearl ruby ivy ray sandy pierce drew miles chuck
    wendy werner willie winifred yuki yvonne
""")
