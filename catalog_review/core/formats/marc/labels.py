"""What to call the MARC fields that are none of ISAD(G)'s elements."""

from ..other_text import OTHER_NAME


def _by_tag(table: str) -> dict[str, str]:
    rows = (row.partition(":") for row in table.split(";"))
    return {tag: " ".join(label.split()) for tags, _, label in rows for tag in tags.split()}


BIBLIOGRAPHIC = _by_tag(
    """210: Abbreviated Title; 222: Key Title; 242: Translated Title; 243: Collective Title;
    247: Former Title; 250: Edition; 254: Musical Presentation; 255: Scale; 257: Country;
    260 264: Publication; 270: Address; 310 321: Frequency; 362: Dates of Publication;
    365: Trade Price; 370: Associated Place; 380: Form of Work; 385 521: Audience;
    386: Creator Characteristics; 400 410 411 440 490 800 810 811 830: Series; 501: Bound With;
    502: Dissertation; 504: Bibliography Note; 507: Scale; 508: Credits; 510: References;
    511: Participants; 513: Period Covered; 515: Numbering; 516: Type of File;
    518: Date and Place of Event; 522: Geographic Coverage; 524: Preferred Citation;
    525: Supplement; 534: Original Version; 536: Funding; 542: Copyright Status;
    546: Language of Materials; 547: Former Title; 550: Issuing Body; 556: Documentation;
    562: Copy Identification; 563: Binding; 580: Relationship; 585: Exhibitions; 586: Awards;
    588: Source of Description; 647: Event; 654 658 688: Index Term; 662 751 752: Place;
    691 692 693 694 695 696 697 698 699: Local Subject; 720 790 791 792 796 797 798: Name;
    730 740: Related Title; 760 762: Series; 765 767: Translation; 770 772: Supplement;
    773: Part Of; 774: Contains; 775: Other Edition; 776: Other Form; 777: Issued With;
    780: Continues; 785: Continued By; 786: Data Source; 787: Related Item;
    850 851 852: Location; 856: Link; 866 867 868: Holdings"""
)
AUTHORITY = _by_tag(
    f"""400 410 411 430 447 448 450 451 455: {OTHER_NAME}; 260 360 500 510 511 530 550 551 555
    663 664: See Also; 368: Other Attributes; 370: Associated Place; 371: Address;
    372: Field of Activity; 373: Associated Group; 374: Occupation; 375: Gender; 376: Family;
    377: Language; 378: Fuller Form of Name; 665: History Reference; 670 675: Source;
    672 673: Related Title; 681: Example Of; 682: Deleted Heading; 688: Application History;
    700 710 711 730 750 751 755: Equivalent Heading; 856: Link"""
)
# The subfields that a field's element leaves out.
SUBFIELDS = {
    "245c": "Statement of Responsibility",
    "245h": "Medium",
    "246i": "Kind of Title",
    "3": "Materials Specified",
}
