from catalog_review.cli import main

main()
