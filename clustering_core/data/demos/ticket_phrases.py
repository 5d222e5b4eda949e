"""The phrases of demo:tickets. All of them are made up, for an online shop that does not exist.

`<a|b>` is a choice. A topic's facts carry no feeling, and a mood's phrases name no topic except
through `{subject}`, so any topic can meet any mood.
"""

PRODUCTS = (
    "kettle",
    "desk lamp",
    "blender",
    "backpack",
    "coffee grinder",
    "toaster",
    "rain jacket",
)

SUBJECTS = {
    "billing": "<the billing|the invoicing|this payment|the charge on my card|my bill>",
    "delivery": "<the delivery|the shipping|this shipment|the courier service|the parcel tracking>",
    "account": "<the login|the password reset|the sign-in|the account verification>",
    "app": "<the app|the app update|the new app version|the mobile app>",
    "returns": "<the return|the exchange|the returns process|this product return>",
}

FACTS = {
    "billing": (
        "My <latest|monthly|last> invoice <came to|shows|lists> <19|24|37|58|112> euros with tax.",
        "You charged my <credit|debit> card for the <annual|monthly> plan <today|on Friday>.",
        "I <switched|moved> my payments from <bank transfer|cheque> to <direct debit|credit card>.",
        "I asked for <an invoice|a receipt|a billing statement> with our VAT number on it.",
        "The price of my plan changed on <this month's|the latest|the last> bill.",
        "A <fee|payment|charge> from you appeared on my bank statement <this week|yesterday>.",
        "I <applied|used> a discount code when I paid the <quarterly|yearly> invoice.",
        "I <phoned|wrote to> your billing team about the balance and the payment date.",
    ),
    "delivery": (
        "My parcel was <shipped|dispatched|sent out> by courier <on Monday|last week|yesterday>.",
        "I chose <express|next-day|standard> shipping for the {product}.",
        "The driver <left|dropped> my package <next door|at the depot|in a parcel locker>.",
        "I followed the tracking <number|link> for my <package|shipment> all <day|week>.",
        "The courier gave me a delivery slot for <Tuesday morning|Saturday|the afternoon>.",
        "I had the parcel redirected to <my office|a pickup point|another delivery address>.",
        "My order was shipped in <two|three> packages from your warehouse.",
        "The delivery van <came|called|stopped by> with my parcel at <eight|noon|six>.",
    ),
    "account": (
        "I <reset|changed> my password <this morning|last night|yesterday> to get into my account.",
        "I <turned on|set up> two-factor authentication for my login.",
        "I requested a verification code to <sign in|log in|unlock my account>.",
        "I changed the <username|email address> that I use to log in to my account.",
        "I forgot my password and used the recovery <link|email|form>.",
        "My account asked me to confirm my identity when I signed in <from abroad|at work>.",
        "I updated the security <questions|settings> and password on my profile.",
        "I <merged|linked> my two accounts so that they share one login.",
    ),
    "app": (
        "I installed <version 4.2|the latest version|the update> of the app on my <phone|tablet>.",
        "The app has a new <home screen|menu|search bar> since the <update|last release>.",
        "I <turned on|tried> <dark mode|push notifications|offline mode> in the mobile app.",
        "I use your app on <Android|iOS|an older phone> <every day|most evenings>.",
        "The app synced between my phone and my tablet after the software update.",
        "I <reinstalled|downloaded|updated> the app and <restarted my phone|cleared its cache>.",
        "I added the app's widget to my phone's <home|lock> screen.",
        "I joined the beta of the <Android|iOS> app to try the new interface.",
    ),
    "returns": (
        "I <sent back|returned> the {product} <last week|on Thursday> under your returns policy.",
        "I asked to exchange the {product} for another <size|colour|model>.",
        "I <printed|filled in> the return <label|form> for the {product}.",
        "I returned the {product} unused, <in its original box|with the tags still on>.",
        "I took the {product} back to your shop for <an exchange|a replacement>.",
        "I started a return for the {product} within the <14|30>-day return window.",
        "The {product} was a gift, and I <returned|exchanged> it for <credit|another one>.",
        "I requested a return and a replacement {product} under the warranty.",
    ),
}

OPENINGS = {
    "angry": (
        "<This is|That was|Frankly, this is> <unacceptable|outrageous|a disgrace|ridiculous>!",
        "I am <furious|absolutely fed up|extremely annoyed|sick of this>.",
        "What a <mess|nightmare|shambles>.",
        "<Third|Fourth> time I have had to complain!",
        "<Terrible|Awful|Appalling> service.",
    ),
    "neutral": (
        "<Hello|Good morning|Good afternoon|Hi>.",
        "<A quick|One|A short> question.",
        "<For your records|For information|A note for your files>.",
        "I am writing <with a query|to check a detail|to follow up>.",
    ),
    "happy": (
        "<Thank you so much|Many thanks|A big thank you>!",
        "I am <delighted|thrilled|so pleased|really impressed>!",
        "What a <lovely|wonderful|pleasant> surprise!",
        "<Great|Brilliant|Fantastic> <job|work|service>!",
        "You have made my <day|week>!",
    ),
}

VERDICTS = {
    "angry": (
        "{subject} <has been|was> <a complete disaster|a total failure|dreadful throughout>.",
        "I have wasted <hours|a whole day|my weekend> on {subject} and nobody cares.",
        "I <hate|cannot believe> how badly you handled {subject}.",
        "Everything about {subject} went <horribly|completely> wrong.",
        "{subject} is the worst I have ever <seen|had to put up with>.",
        "I am <livid|disgusted|very angry> about {subject}.",
    ),
    "neutral": (
        "<Could|Can> you confirm the <status|details> of {subject}?",
        "Is there anything else I need to do about {subject}?",
        "Where can I <find|read> more information on {subject}?",
        "Please <tell me|let me know> what the next step is for {subject}.",
        "I would like to know <who handles|which department deals with> {subject}.",
        "Do you need a reference number for {subject}?",
    ),
    "happy": (
        "{subject} was <wonderfully smooth|quick and easy|absolutely perfect>.",
        "I <love|really appreciate> how well you handled {subject}.",
        "Everything about {subject} <worked beautifully|was a pleasure|exceeded my hopes>.",
        "{subject} is the best I have <ever seen|come across>.",
        "I could not be happier with {subject}.",
        "I am <so grateful|very glad> that {subject} went so well.",
    ),
}

CLOSINGS = {
    "angry": (
        "<Fix this|Sort it out> <now|immediately|today>!",
        "Never again.",
        "I <demand|expect> <an apology|to hear from a manager>.",
        "You should be ashamed.",
        "I am taking my business elsewhere.",
    ),
    "neutral": (
        "<Regards|Kind regards>.",
        "A reply <by email|next week> is fine.",
        "<It is not urgent|There is no deadline>.",
        "I can send more details if required.",
    ),
    "happy": (
        "Keep up the <great|good|excellent> work!",
        "I will <happily|gladly> recommend you to <my friends|everyone>.",
        "Five stars!",
        "Your team is <amazing|wonderful|the best>.",
        "Have a <lovely|wonderful> day!",
    ),
}
