"""What publishers and shops call things. Data only.

Names and values are in lower case without spaces or punctuation, the most telling first.
"""

REQUIRED = ("user", "product", "rating", "time")

USER_IDS = """customeruniqueid userid reviewerid customerid authorid memberid buyerid clientid
    profileid authorsteamid steamid"""
EMAILS = """revieweremail customeremail useremail authoremail commentauthoremail buyeremail email
    emailaddress"""
DISPLAY_NAMES = """reviewer customer author member buyer client username reviewername customername
    authorname reviewerdisplayname displayname commentauthor profilename nickname"""
PRODUCT_IDS = """parentasin asin productid productexternalid businessid movieid itemid commentpostid
    sku productsku itemsku bookid appid gameid listingid isbn productcode producthandle product item
    movie business book"""
_TITLES = "producttitle productname itemtitle itemname movietitle businessname"
_CATEGORIES = """productcategory category categories categoryname primarycategory genres genre
    producttype"""
_BRANDS = "brand brandname productbrand vendor manufacturer"
_PARENTS = "productparent parentsku parentproductid itemgroupid"

REVIEW_COLUMNS = {
    "user": f"{USER_IDS} {EMAILS} user {DISPLAY_NAMES}",
    "product": f"{PRODUCT_IDS} productname itemname producttitle",
    "rating": """rating overall starrating stars reviewrating overallrating userrating ratings star
        reviewscore score""",
    "time": """unixreviewtime reviewdate reviewcreationdate timestamp datetime date reviewtime time
        ratingdate reviewedat createdat created datecreatedgmt datecreated createddate submittedat
        submissiontime postedat dateposted publishedat commentdategmt commentdate unixtime day""",
    "helpful_yes": """helpfulyes helpfulvotes helpfulvote helpfulnessnumerator helpfulcount helpful
        numberofhelpful reviewhelpfulness totalposfeedbackcount useful votesuseful thumbsup
        thumbsupcount votesup vote votes upvotes likes""",
    "helpful_total": "helpfultotal totalvotes helpfulnessdenominator totalfeedbackcount",
    "helpful_no": "helpfulno nothelpful unhelpful unhelpfulvotes thumbsdown votesdown downvotes",
    "text": """reviewtext reviewbody text reviewcontent body content comment comments review
        reviewcommentmessage commentcontent""",
    "length": "length reviewlength wordcount words",
    "title": _TITLES,
    "category": _CATEGORIES,
    "brand": _BRANDS,
    "parent": f"{_PARENTS} producthandle",
    # Which rows are published reviews.
    "status": """reviewstatus moderationstatus approvalstatus commentapproved isapproved approved
        ispublished published isvisible visible status statusid reviewstate state curated""",
    "hidden": "hidden ishidden deleted isdeleted spam isspam",
    "reply_to": "commentparent parentcommentid parentreviewid inreplyto replyto isreply",
    "kind": "reviewtype commenttype type",
}

PRODUCT_COLUMNS = {
    "product": f"{PRODUCT_IDS} handle variantsku id",
    "title": f"title {_TITLES} name",
    "category": f"""{_CATEGORIES} maincategory maincat secondarycategory tertiarycategory
        subcategory""",
    "brand": _BRANDS,
    "parent": f"parent {_PARENTS} handle",
}

# What an API puts around a record's fields, as in "attributes.rating".
WRAPPERS = "data attributes node fields _source review"
# An ignored column whose name has one of these may hold what the log lacks.
LOOKS_LIKE = {
    "helpful_yes": "helpful useful vote thumb like",
    "text": "text comment body content message description",
    "category": "categor genre department",
}

# Each reason for setting a row aside, and the values of a status column that give it.
PUBLISHED = "published approved approve accepted active live visible public enabled ok 1 true yes y"
STATUSES = {
    "marked as spam": "spam",
    "not published": """pending hold onhold unapproved unpublished notpublished draft submitted
        awaitingmoderation inreview 0 false no n""",
    "rejected or removed": """rejected declined denied disapproved notapproved trash trashed
        posttrashed deleted removed hidden archived disabled inactive""",
}
# These may also hold a place or a date, as `state` does beside `city`.
VAGUE_STATUSES, ADDRESSES = {"state", "published"}, {"city", "zip", "zipcode", "postalcode"}
REPLIES = "reply response answer ownerresponse shopreply"
OF_THE_SHOP = "site shop store sitereview shopreview storereview company service"
SHOP_AS_PRODUCT = (
    *("yotpo_site_reviews", "judgeme-shop-reviews"),
    *(
        f"{shop}{gap}review{s}"
        for shop in ("site", "shop", "store")
        for gap in " _-"
        for s in ("", "s")
    ),
)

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
    *("a customer", "customer", "amazon customer", "kindle customer", "a google user"),
    *("verified buyer", "verified customer", "a tripadvisor member", "etsy buyer"),
    *("anonym", "anonyme", "anónimo", "gast", "amazon kunde", "client d'amazon", "cliente amazon"),
    *("[deleted]", "deleted", "deleted user", "deleted account", "deleted member", "former member"),
    *("null", "n/a", "\\n", "-"),
)
# Shops give these to guests, but research logs number real users from zero.
GUEST_IDS = ("0", "-1")
