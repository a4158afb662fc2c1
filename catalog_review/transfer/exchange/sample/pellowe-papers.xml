<?xml version="1.0" encoding="UTF-8"?>
<!-- A fictional finding aid. Its people, places and records are invented. -->
<ead xmlns="urn:isbn:1-931666-22-9">
  <eadheader>
    <eadid>catalog-review-fictional-sample</eadid>
    <filedesc>
      <titlestmt>
        <titleproper>Pellowe Family and Boatyard Papers (fictional sample)</titleproper>
      </titlestmt>
    </filedesc>
    <profiledesc>
      <creation>Typescript list of <date normal="1978">1978</date>, with later additions.</creation>
      <langusage><language langcode="eng">English</language></langusage>
    </profiledesc>
  </eadheader>
  <archdesc level="fonds">
    <did>
      <unitid>PEL</unitid>
      <unittitle>Pellowe Family and Boatyard Papers (fictional sample)</unittitle>
      <unitdate normal="1868/2021">1868-2021</unitdate>
      <origination><famname>Pellowe family, boatbuilders, of Skerrow Haven</famname></origination>
      <physdesc><extent>19 boxes, 11 volumes and 3 recordings</extent></physdesc>
      <repository>Skerrow Haven Record Office (fictional)</repository>
      <langmaterial><language langcode="eng">English</language></langmaterial>
    </did>
    <bioghist>
      <p>Edmund Pellowe (1849-1911), son of Josiah Pellowe, opened a boatyard at Skerrow Haven in
      1871. He built schooners and ketches for the coasting trade and was twice mayor. He married in
      1882, and his wife helped with the accounts.</p>
      <p>After his death the yard was run for eighteen years by his widow, and then by their son
      Arthur. It turned to motor launches between the wars and closed in 1974.</p>
    </bioghist>
    <scopecontent>
      <p>This finding aid is fictional: every person, place and record in it is invented. Parts of
      it imitate the habits of older catalogues, so that there is something to review.</p>
      <p>The papers comprise family letters and diaries, the business records and drawings of the
      yard, photographs, papers of local societies and three recorded interviews.</p>
    </scopecontent>
    <custodhist>
      <p>Kept in the sail loft and at Quay House until 1976, when they were given to the record
      office.</p>
    </custodhist>
    <arrangement>
      <p>In five series: family papers, boatyard records, photographs, harbour and community, and
      oral history recordings.</p>
    </arrangement>
    <accessrestrict>
      <p>Open to all readers.</p>
    </accessrestrict>
    <processinfo>
      <p>Listed in 1978. The recordings and the papers of Amara Okonjo were added in 2022.</p>
    </processinfo>
    <controlaccess>
      <subject>Boatbuilding</subject>
      <subject source="lcsh">Slaves--Antigua</subject>
      <subject>Tides</subject>
    </controlaccess>
    <dsc>
      <c id="pel-1" level="series">
        <did>
          <unitid>PEL/1</unitid>
          <unittitle>Family papers</unittitle>
          <unitdate normal="1868/1957">1868-1957</unitdate>
        </did>
        <scopecontent>
          <p>Letters, diaries and personal papers of three generations, kept at Quay House until its
          sale.</p>
        </scopecontent>
        <c id="pel-1-1" level="subseries">
          <did>
            <unitid>PEL/1/1</unitid>
            <unittitle>Correspondence</unittitle>
            <unitdate normal="1874/1952">1874-1952</unitdate>
          </did>
          <scopecontent>
            <p>Letters are arranged by recipient and then by date.</p>
          </scopecontent>
          <c id="pel-1-1-1" level="file">
            <did>
              <unitid>PEL/1/1/1</unitid>
              <unittitle>Letters from Mrs Edmund Pellowe to the Harbour Commissioners</unittitle>
              <unitdate normal="1896/1903">1896-1903</unitdate>
            </did>
            <scopecontent>
              <p>Fourteen letters arguing for a tide gauge on the north pier, with tables of her own
              measurements.</p>
            </scopecontent>
            <processinfo>
              <p>Listed from the original wrapper. Loose papers have been placed in acid-free
              folders.</p>
            </processinfo>
          </c>
          <c id="pel-1-1-2" level="file">
            <did>
              <unitid>PEL/1/1/2</unitid>
              <unittitle>Letters from Harriet Pellowe to her sister, Clara Venning</unittitle>
              <unitdate normal="1884/1921">1884-1921</unitdate>
            </did>
            <scopecontent>
              <p>Harriet Pellowe (née Venning), who signed business letters as Mrs Edmund Pellowe,
              writes weekly about the yard, her tide tables and the books that she is reading.</p>
            </scopecontent>
            <processinfo>
              <p>Listed from the original wrapper. Loose papers have been placed in acid-free
              folders.</p>
            </processinfo>
          </c>
          <c id="pel-1-1-3" level="item">
            <did>
              <unitid>PEL/1/1/3</unitid>
              <unittitle>Letter from Miss Trewin about the regatta</unittitle>
              <unitdate normal="1908">1908</unitdate>
            </did>
            <scopecontent>
              <p>Asks for the loan of two skiffs and a quantity of bunting.</p>
            </scopecontent>
          </c>
          <c id="pel-1-1-4" level="item">
            <did>
              <unitid>PEL/1/1/4</unitid>
              <unittitle>Letter from Carveth to Aunt Bessie</unittitle>
              <unitdate normal="1891">1891</unitdate>
            </did>
            <scopecontent>
              <p>Reports that the Baltic timber has been held up by ice.</p>
            </scopecontent>
          </c>
          <c id="pel-1-1-5" level="file">
            <did>
              <unitid>PEL/1/1/5</unitid>
              <unittitle>Letters of condolence</unittitle>
              <unitdate normal="1911">1911</unitdate>
            </did>
            <scopecontent>
              <p>Thirty-one letters and cards, including one from Captain Oake and his wife.</p>
            </scopecontent>
            <processinfo>
              <p>Listed from the original wrapper. Loose papers have been placed in acid-free
              folders.</p>
            </processinfo>
          </c>
          <c id="pel-1-1-6" level="file">
            <did>
              <unitid>PEL/1/1/6</unitid>
              <unittitle>Postcards of Breton ports</unittitle>
              <unitdate normal="1922/1938">1922-1938</unitdate>
            </did>
            <scopecontent>
              <p>Forty postcards, most of them blank. Several have sketches of rigging on the
              back.</p>
            </scopecontent>
          </c>
          <c id="pel-1-1-7" level="item">
            <did>
              <unitid>PEL/1/1/7</unitid>
              <unittitle>Letter from Mrs Edmund Pellowe to the editor of the Skerrow Packet</unittitle>
              <unitdate normal="1899">1899</unitdate>
            </did>
            <scopecontent>
              <p>Corrects the times of high water printed in the previous issue.</p>
            </scopecontent>
          </c>
        </c>
        <c id="pel-1-2" level="subseries">
          <did>
            <unitid>PEL/1/2</unitid>
            <unittitle>Diaries and personal papers</unittitle>
            <unitdate normal="1868/1957">1868-1957</unitdate>
          </did>
          <c id="pel-1-2-1" level="file">
            <did>
              <unitid>PEL/1/2/1</unitid>
              <unittitle>Diaries of Harriet Pellowe</unittitle>
              <unitdate normal="1883/1929">1883-1929</unitdate>
            </did>
            <scopecontent>
              <p>Twenty-two pocket diaries. She records the weather, the launches and the height of
              every spring tide.</p>
            </scopecontent>
          </c>
          <c id="pel-1-2-2" level="item">
            <did>
              <unitid>PEL/1/2/2</unitid>
              <unittitle>Pedigree of the Pellowe family</unittitle>
              <unitdate normal="1905">1905</unitdate>
            </did>
            <scopecontent>
              <p>Roll tracing the family from 1740.</p>
            </scopecontent>
            <bioghist>
              <p>Josiah Pellowe was the eldest son of William Pellowe, ropemaker, and the grandson
              of Thomas Pellowe of Carrack.</p>
            </bioghist>
          </c>
          <c id="pel-1-2-3" level="item">
            <did>
              <unitid>PEL/1/2/3</unitid>
              <unittitle>Marriage settlement</unittitle>
              <unitdate normal="1882">1882</unitdate>
            </did>
            <scopecontent>
              <p>Parchment, three membranes, with seals. An older deed, pinned inside, names eleven
              slaves on the estate of a Venning cousin in Antigua.</p>
            </scopecontent>
            <bioghist>
              <p>In 1882 Edmund Pellowe took as his wife a daughter of Dr Samuel Venning. She bore
              him four children.</p>
            </bioghist>
          </c>
          <c id="pel-1-2-4" level="file">
            <did>
              <unitid>PEL/1/2/4</unitid>
              <unittitle>Papers of Sir Arthur Pellowe</unittitle>
              <unitdate normal="1904/1957">1904-1957</unitdate>
            </did>
            <scopecontent>
              <p>Speeches, menus and certificates.</p>
            </scopecontent>
            <bioghist>
              <p>Sir Arthur Pellowe (1884-1957) was a distinguished naval architect and a great man
              of the county. He was awarded the OBE in 1920, was elected a Fellow of the Institute
              of Hull Design in 1926 and was knighted in 1946.</p>
            </bioghist>
          </c>
          <c id="pel-1-2-5" level="file">
            <did>
              <unitid>PEL/1/2/5</unitid>
              <unittitle>Sketchbooks of Lilian Pellowe</unittitle>
              <unitdate normal="1906/1931">1906-1931</unitdate>
            </did>
            <scopecontent>
              <p>Six sketchbooks of hulls, sail plans and figureheads.</p>
            </scopecontent>
            <bioghist>
              <p>Lilian, the wife of Sir Arthur Pellowe, was a charming and pretty woman, a devoted
              mother and a gracious hostess who kept a beautiful home.</p>
            </bioghist>
          </c>
          <c id="pel-1-2-6" level="item">
            <did>
              <unitid>PEL/1/2/6</unitid>
              <unittitle>Recipe book</unittitle>
              <unitdate normal="1868/1890">1868-1890</unitdate>
            </did>
            <scopecontent>
              <p>Recipes for saffron cake, marinated pilchards and boot polish, in at least three
              hands.</p>
            </scopecontent>
          </c>
        </c>
      </c>
      <c id="pel-2" level="series">
        <did>
          <unitid>PEL/2</unitid>
          <unittitle>Boatyard records</unittitle>
          <unitdate normal="1871/1974">1871-1974</unitdate>
        </did>
        <scopecontent>
          <p>Minutes, accounts, staff records and drawings of the yard at Limekiln Slip.</p>
        </scopecontent>
        <c id="pel-2-1" level="subseries">
          <did>
            <unitid>PEL/2/1</unitid>
            <unittitle>Management and accounts</unittitle>
            <unitdate normal="1871/1974">1871-1974</unitdate>
          </did>
          <c id="pel-2-1-1" level="file">
            <did>
              <unitid>PEL/2/1/1</unitid>
              <unittitle>Minute book</unittitle>
              <unitdate normal="1898/1934">1898-1934</unitdate>
            </did>
            <scopecontent>
              <p>Minutes of quarterly meetings, signed by the chairman. Includes the decision to
              build motor launches.</p>
            </scopecontent>
          </c>
          <c id="pel-2-1-2" level="file">
            <did>
              <unitid>PEL/2/1/2</unitid>
              <unittitle>Minute book</unittitle>
              <unitdate normal="1935/1974">1935-1974</unitdate>
            </did>
            <scopecontent>
              <p>Minutes of quarterly meetings, ending with the sale of the slip.</p>
            </scopecontent>
          </c>
          <c id="pel-2-1-3" level="file">
            <did>
              <unitid>PEL/2/1/3</unitid>
              <unittitle>Ledger</unittitle>
              <unitdate normal="1871/1899">1871-1899</unitdate>
            </did>
            <scopecontent>
              <p>Accounts with suppliers of timber, canvas, copper and tar.</p>
            </scopecontent>
          </c>
          <c id="pel-2-1-4" level="file">
            <did>
              <unitid>PEL/2/1/4</unitid>
              <unittitle>Ledger</unittitle>
              <unitdate normal="1900/1938">1900-1938</unitdate>
            </did>
            <scopecontent>
              <p>Accounts with suppliers of timber, canvas, copper and tar.</p>
            </scopecontent>
          </c>
          <c id="pel-2-1-5" level="file">
            <did>
              <unitid>PEL/2/1/5</unitid>
              <unittitle>Order books</unittitle>
              <unitdate normal="1880/1969">1880-1969</unitdate>
            </did>
            <scopecontent>
              <p>Five volumes, giving the dimensions, price and launch date of 412 vessels.</p>
            </scopecontent>
          </c>
          <c id="pel-2-1-6" level="item">
            <did>
              <unitid>PEL/2/1/6</unitid>
              <unittitle>Centenary brochure</unittitle>
              <unitdate normal="1971">1971</unitdate>
            </did>
            <scopecontent>
              <p>Illustrated account of man's long struggle with the sea and of the debt that
              mankind owes to wooden boats.</p>
            </scopecontent>
          </c>
        </c>
        <c id="pel-2-2" level="subseries">
          <did>
            <unitid>PEL/2/2</unitid>
            <unittitle>Staff</unittitle>
            <unitdate normal="1880/1968">1880-1968</unitdate>
          </did>
          <c id="pel-2-2-1" level="file">
            <did>
              <unitid>PEL/2/2/1</unitid>
              <unittitle>Wage books</unittitle>
              <unitdate normal="1880/1950">1880-1950</unitdate>
            </did>
            <scopecontent>
              <p>Weekly pay of the foreman, the workmen and the night watchman.</p>
            </scopecontent>
            <accessrestrict>
              <p>Open. The volumes are heavy and are produced one at a time.</p>
            </accessrestrict>
          </c>
          <c id="pel-2-2-2" level="item">
            <did>
              <unitid>PEL/2/2/2</unitid>
              <unittitle>Rules for apprentices</unittitle>
              <unitdate normal="1902">1902</unitdate>
            </did>
            <scopecontent>
              <p>Printed sheet. An apprentice must bring his own tools, and he is fined a penny if
              he is late.</p>
            </scopecontent>
          </c>
          <c id="pel-2-2-3" level="file">
            <did>
              <unitid>PEL/2/2/3</unitid>
              <unittitle>War work in the sail loft</unittitle>
              <unitdate normal="1940/1945">1940-1945</unitdate>
            </did>
            <scopecontent>
              <p>Rotas and piece rates for the girls who sewed hatch covers, and letters about the
              shortage of manpower.</p>
            </scopecontent>
          </c>
          <c id="pel-2-2-4" level="file">
            <did>
              <unitid>PEL/2/2/4</unitid>
              <unittitle>Indenture and notebooks of Amara Okonjo, shipwright</unittitle>
              <unitdate normal="1958/1968">1958-1968</unitdate>
            </did>
            <scopecontent>
              <p>Amara Okonjo joined the yard in 1958. Her notebooks explain how she lofted and
              planked the last pilot gig built there.</p>
            </scopecontent>
            <odd audience="internal">
              <p>The depositor has asked that the home address on the indenture is not given to
              readers. This note is for staff only.</p>
            </odd>
          </c>
        </c>
        <c id="pel-2-3" level="subseries">
          <did>
            <unitid>PEL/2/3</unitid>
            <unittitle>Vessels</unittitle>
            <unitdate normal="1886/1966">1886-1966</unitdate>
          </did>
          <scopecontent>
            <p>One file for each vessel, in order of launch.</p>
          </scopecontent>
          <c id="pel-2-3-1" level="file">
            <did>
              <unitid>PEL/2/3/1</unitid>
              <unittitle>Schooner Kittiwake: crew agreement</unittitle>
              <unitdate normal="1886">1886</unitdate>
            </did>
            <scopecontent>
              <p>Agreement setting out wages, rations and duties. Each seaman must supply his own
              oilskins and bedding.</p>
            </scopecontent>
          </c>
          <c id="pel-2-3-2" level="file">
            <did>
              <unitid>PEL/2/3/2</unitid>
              <unittitle>Ketch Morning Tide: crew agreement</unittitle>
              <unitdate normal="1893">1893</unitdate>
            </did>
            <scopecontent>
              <p>Agreement setting out wages, rations and duties. Each seaman must supply his own
              oilskins and bedding.</p>
            </scopecontent>
          </c>
          <c id="pel-2-3-3" level="file">
            <did>
              <unitid>PEL/2/3/3</unitid>
              <unittitle>Lugger Good Intent: crew agreement</unittitle>
              <unitdate normal="1901">1901</unitdate>
            </did>
            <scopecontent>
              <p>Agreement setting out wages, rations and duties. Each seaman must supply his own
              oilskins and bedding.</p>
            </scopecontent>
          </c>
          <c id="pel-2-3-4" level="file">
            <did>
              <unitid>PEL/2/3/4</unitid>
              <unittitle>Ketch Sea Pink: crew agreement</unittitle>
              <unitdate normal="1907">1907</unitdate>
            </did>
            <scopecontent>
              <p>Agreement setting out wages, rations and duties. Each seaman must supply his own
              oilskins and bedding.</p>
            </scopecontent>
          </c>
          <c id="pel-2-3-5" level="file">
            <did>
              <unitid>PEL/2/3/5</unitid>
              <unittitle>Motor launch Dunlin: plans</unittitle>
              <unitdate normal="1927">1927</unitdate>
            </did>
            <scopecontent>
              <p>Lines, general arrangement and engine bed. Ink on linen, four sheets.</p>
            </scopecontent>
          </c>
          <c id="pel-2-3-6" level="file">
            <did>
              <unitid>PEL/2/3/6</unitid>
              <unittitle>Pilot gig Samphire: plans</unittitle>
              <unitdate normal="1966">1966</unitdate>
            </did>
            <scopecontent>
              <p>Lines and table of offsets. Pencil on paper, two sheets.</p>
            </scopecontent>
          </c>
        </c>
      </c>
      <c id="pel-3" level="series">
        <did>
          <unitid>PEL/3</unitid>
          <unittitle>Photographs</unittitle>
          <unitdate normal="1889/1974">1889-1974</unitdate>
        </did>
        <scopecontent>
          <p>Prints and glass negatives. Titles are taken from the captions where there are any.</p>
        </scopecontent>
        <c id="pel-3-1" level="item">
          <did>
            <unitid>PEL/3/1</unitid>
            <unittitle>Launch of the Morning Tide</unittitle>
            <unitdate normal="1893">1893</unitdate>
          </did>
          <scopecontent>
            <p>The ketch on the slip, dressed with flags.</p>
          </scopecontent>
        </c>
        <c id="pel-3-2" level="item">
          <did>
            <unitid>PEL/3/2</unitid>
            <unittitle>Mr and Mrs Edmund Pellowe on the north pier</unittitle>
            <unitdate normal="1900">1900</unitdate>
          </did>
          <scopecontent>
            <p>Mounted print, with the new tide gauge in the background.</p>
          </scopecontent>
        </c>
        <c id="pel-3-3" level="item">
          <did>
            <unitid>PEL/3/3</unitid>
            <unittitle>Woman mending nets</unittitle>
            <unitdate normal="1905">c. 1905</unitdate>
          </did>
          <scopecontent>
            <p>Photograph of a woman sitting on a fish box with a net across her knees. Two men and
            a boy stand behind her.</p>
          </scopecontent>
        </c>
        <c id="pel-3-4" level="item">
          <did>
            <unitid>PEL/3/4</unitid>
            <unittitle>Dr Venning and his wife</unittitle>
            <unitdate normal="1889">1889</unitdate>
          </did>
          <scopecontent>
            <p>Studio portrait.</p>
          </scopecontent>
        </c>
        <c id="pel-3-5" level="item">
          <did>
            <unitid>PEL/3/5</unitid>
            <unittitle>Mrs Oake at the wheel of the Sea Pink</unittitle>
            <unitdate normal="1912">1912</unitdate>
          </did>
          <scopecontent>
            <p>Taken off Carrack Head in a fresh breeze.</p>
          </scopecontent>
        </c>
        <c id="pel-3-6" level="item">
          <did>
            <unitid>PEL/3/6</unitid>
            <unittitle>The harbour under snow</unittitle>
            <unitdate normal="1947">1947</unitdate>
          </did>
          <scopecontent>
            <p>View from the roof of the sail loft.</p>
          </scopecontent>
        </c>
        <c id="pel-3-7" level="item">
          <did>
            <unitid>PEL/3/7</unitid>
            <unittitle>The steam box in use</unittitle>
            <unitdate normal="1955">1955</unitdate>
          </did>
          <scopecontent>
            <p>A plank is carried from the steam box to a hull in frame.</p>
          </scopecontent>
        </c>
        <c id="pel-3-8" level="item">
          <did>
            <unitid>PEL/3/8</unitid>
            <unittitle>Limekiln Slip on the last day of work</unittitle>
            <unitdate normal="1974">1974</unitdate>
          </did>
          <scopecontent>
            <p>Colour print, faded.</p>
          </scopecontent>
        </c>
      </c>
      <c id="pel-4" level="series">
        <did>
          <unitid>PEL/4</unitid>
          <unittitle>Harbour and community</unittitle>
          <unitdate normal="1890/1972">1890-1972</unitdate>
        </did>
        <scopecontent>
          <p>Papers gathered through the family's part in local societies.</p>
        </scopecontent>
        <c id="pel-4-1" level="file">
          <did>
            <unitid>PEL/4/1</unitid>
            <unittitle>Tide tables for Skerrow Haven</unittitle>
            <unitdate normal="1901/1929">1901-1929</unitdate>
          </did>
          <scopecontent>
            <p>Annual tables calculated by Harriet Pellowe, hydrographer, with her working
            sheets.</p>
          </scopecontent>
        </c>
        <c id="pel-4-2" level="file">
          <did>
            <unitid>PEL/4/2</unitid>
            <unittitle>Lifeboat committee papers</unittitle>
            <unitdate normal="1890/1936">1890-1936</unitdate>
          </did>
          <scopecontent>
            <p>Subscription lists and reports of rescues. The secretary was Mr Daniel Roskilly, and
            he drafted most of the reports.</p>
          </scopecontent>
        </c>
        <c id="pel-4-3" level="file">
          <did>
            <unitid>PEL/4/3</unitid>
            <unittitle>Regatta programmes</unittitle>
            <unitdate normal="1895/1972">1895-1972</unitdate>
          </did>
          <scopecontent>
            <p>An incomplete run. There was no regatta in either war.</p>
          </scopecontent>
        </c>
        <c id="pel-4-4" level="file">
          <did>
            <unitid>PEL/4/4</unitid>
            <unittitle>Reading room catalogue and loan register</unittitle>
            <unitdate normal="1903/1940">1903-1940</unitdate>
          </did>
          <scopecontent>
            <p>Lists 1,200 books, chiefly voyages, novels and manuals of navigation.</p>
          </scopecontent>
        </c>
        <c id="pel-4-5" level="item">
          <did>
            <unitid>PEL/4/5</unitid>
            <unittitle>Lecture on sea shanties</unittitle>
            <unitdate normal="1913">1913</unitdate>
          </did>
          <scopecontent>
            <p>Notes for a talk in the reading room, arguing that every Englishman is a sailor at
            heart.</p>
          </scopecontent>
        </c>
        <c id="pel-4-6" level="item">
          <did>
            <unitid>PEL/4/6</unitid>
            <unittitle>Petition for a footbridge</unittitle>
            <unitdate normal="1924">1924</unitdate>
          </did>
          <scopecontent>
            <p>Signed by 214 residents. The first signature is that of Ivy Chenoweth, teacher.</p>
          </scopecontent>
        </c>
      </c>
      <c id="pel-5" level="series">
        <did>
          <unitid>PEL/5</unitid>
          <unittitle>Oral history recordings</unittitle>
          <unitdate normal="2019/2021">2019-2021</unitdate>
        </did>
        <scopecontent>
          <p>Interviews with people who remember the yard, with transcripts.</p>
        </scopecontent>
        <c id="pel-5-1" level="item">
          <did>
            <unitid>PEL/5/1</unitid>
            <unittitle>Interview with Amara Okonjo</unittitle>
            <unitdate normal="2019">2019</unitdate>
          </did>
          <scopecontent>
            <p>She describes her apprenticeship, the smell of the steam box and the launch of the
            Samphire. 74 minutes.</p>
          </scopecontent>
        </c>
        <c id="pel-5-2" level="item">
          <did>
            <unitid>PEL/5/2</unitid>
            <unittitle>Interview with Mx Rowan Tregear</unittitle>
            <unitdate normal="2020">2020</unitdate>
          </did>
          <scopecontent>
            <p>Mx Rowan Tregear, a sailmaker, talks about the tools that they inherited from the
            loft. Tregear is non-binary and uses they/them pronouns. 51 minutes.</p>
          </scopecontent>
        </c>
        <c id="pel-5-3" level="item">
          <did>
            <unitid>PEL/5/3</unitid>
            <unittitle>Interview with Tomas Brandt</unittitle>
            <unitdate normal="2021">2021</unitdate>
          </did>
          <scopecontent>
            <p>He recalls delivering timber to the yard with his father. 38 minutes.</p>
          </scopecontent>
        </c>
      </c>
    </dsc>
  </archdesc>
</ead>
