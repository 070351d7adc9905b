"""What publishers and shops call things. Data only."""

REQUIRED = ("user", "product", "rating", "time")

_PRODUCT_IDS = """parentasin asin productid businessid movieid itemid sku productsku itemsku
    bookid appid gameid listingid isbn productcode producthandle product item movie business book"""
_CATEGORIES = "productcategory category categories categoryname genres genre producttype"

REVIEW_COLUMNS = {
    "user": """userid reviewerid customerid authorid memberid buyerid clientid user reviewer
        customer author member buyer client revieweremail customeremail useremail email username
        reviewername customername authorname""",
    "product": f"{_PRODUCT_IDS} productname itemname producttitle",
    "rating": """rating overall starrating stars reviewrating overallrating userrating ratings star
        reviewscore score""",
    "time": """unixreviewtime reviewdate timestamp datetime date reviewtime time ratingdate
        reviewedat createdat created datecreated createddate submittedat submissiontime postedat
        dateposted publishedat unixtime day""",
    "helpful_yes": """helpfulyes helpfulvotes helpfulvote helpfulnessnumerator helpfulcount helpful
        useful vote votes upvotes""",
    "helpful_total": "helpfultotal totalvotes helpfulnessdenominator",
    "text": """reviewtext reviewbody text reviewcontent body content comment comments review""",
    "title": "producttitle productname itemtitle itemname movietitle businessname",
    "category": _CATEGORIES,
}

PRODUCT_COLUMNS = {
    "product": f"{_PRODUCT_IDS} id",
    "title": f"title {REVIEW_COLUMNS['title']} name",
    "category": _CATEGORIES,
    "main_category": "maincategory maincat",
}

# A file with one of these columns is Amazon's, whose titles and categories hold HTML.
AMAZON_COLUMNS = {"asin", "parentasin", "starrating"}
# Amazon's own TSV has these, and never quotes a field.
UNQUOTED_COLUMNS = {"starrating", "reviewbody", "reviewdate", "reviewid"}

# Yelp lists a business's categories in no order. It gets the first of these that it has.
YELP_ROOTS = (
    "Restaurants",
    "Food",
    "Nightlife",
    "Beauty & Spas",
    "Automotive",
    "Health & Medical",
    "Pets",
    "Hotels & Travel",
    "Home Services",
    "Active Life",
    "Arts & Entertainment",
    "Shopping",
    "Local Services",
    "Event Planning & Services",
    "Financial Services",
    "Professional Services",
    "Education",
    "Real Estate",
    "Public Services & Government",
    "Religious Organizations",
    "Mass Media",
    "Local Flavor",
)

# "NA" is not here: it is somebody's initials.
ANONYMOUS = (
    *("anonymous", "anon", "anonymous user", "anonymous customer", "guest", "unknown"),
    *("a customer", "amazon customer", "kindle customer", "verified buyer"),
    *("[deleted]", "deleted user", "null", "n/a", "\\n", "-"),
)
