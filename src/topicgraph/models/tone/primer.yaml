# What tone is taught from, beside the user's texts. All of it is model-written and model-labelled.
# No sentence comes from a corpus, and the subjects are varied so that none is favoured.

# Praise, then a complaint on the same subject, so that the subject cancels out.
pairs: |
  This is great. | This is terrible.
  I love it | I hate it
  Very good. | Very bad.
  Excellent, thank you. | Awful, never again.
  I am so happy with it. | I am so angry about it.
  Would definitely recommend. | Would not recommend.
  I will be back. | I won't be back.
  We would use them again | We will go elsewhere next time
  Five stars | One star
  Worth every penny. | A waste of money.
  Good value for the money | Far too expensive for what you get
  The prices are reasonable. | The prices keep going up.
  It was a bargain | It was a rip-off
  No hidden fees | They charged me extra for everything
  I got my refund the next day. | I am still waiting for my refund.
  It exceeded my expectations. | It did not live up to my expectations.
  Better than I expected | I expected more
  I was not disappointed. | I was disappointed.
  Not bad at all. | Not good at all.
  No complaints. | Lots of complaints.
  I had no problems with it. | I had nothing but problems with it.
  Never had an issue. | There is always an issue.
  Couldn't be happier. | Couldn't be worse.
  Could not fault it | Could be a lot better
  You can't go wrong | Don't bother
  I can't recommend it enough | I can't recommend it
  Nothing was too much trouble. | Everything was too much trouble.
  I don't regret it. | I regret it.
  Glad I chose it | Wish I had chosen another
  The best I have ever had. | The worst I have ever had.
  Go for it! | Stay away!
  A must | Avoid
  Keep up the good work | You need to do better
  Well done to the team | Shame on the company
  The staff were friendly and helpful. | The staff were rude and unhelpful.
  They went out of their way to help us. | They made no effort to help us.
  Everyone greeted us with a smile | Nobody even looked at us
  The manager sorted it out straight away. | The manager did nothing about it.
  The agent knew exactly what to do. | The agent had no idea what to do.
  They answered all my questions. | They never answered my questions.
  I felt listened to. | I felt ignored.
  They made us feel welcome | They made us feel like a nuisance
  Treated with respect and dignity | Treated like a number
  The nurses were kind and caring. | The nurses were cold and dismissive.
  The doctor explained everything clearly. | The doctor did not explain anything.
  They put me at ease | They left me worried and upset
  I was seen quickly. | I had to wait for hours.
  There was no queue. | There was a long queue.
  They picked up on the first ring | I was on hold for forty minutes
  They called me back as promised. | They never called me back.
  Always on time | Always late
  It was easy to get an appointment | It is impossible to get an appointment
  They kept me informed throughout | Nobody told us what was going on
  Support solved it in minutes | I had to call support three times
  The order arrived early. | The order never arrived.
  Fast delivery | Slow delivery
  It was well packed and arrived safely | It arrived damaged
  Exactly as described | Nothing like the picture
  They sent just what I ordered | They sent the wrong item
  They replaced it without any fuss | They refused to replace it
  I am keeping it | I sent it back
  It works perfectly. | It does not work.
  Still going strong after three years. | It stopped working after a week.
  It has never crashed | It keeps crashing
  It runs smoothly | It freezes all the time
  It does everything I need. | It can't do what I need.
  It does the job | It is useless
  Easy to use. | Hard to use.
  Setting it up took two minutes | Setting it up took all day
  The instructions were clear | The instructions were confusing
  The app is quick and simple | The app is slow and clunky
  The update fixed everything | The update broke everything
  It connects every time | It keeps losing the connection
  It loads instantly | It takes forever to load
  It has all the features you could want | It lacks basic features
  I found what I wanted at once | I could not find anything
  It logs me in without trouble | It gives me an error every time
  It feels solid and well made. | It feels cheap and flimsy.
  High quality materials | Poor quality materials
  It holds its charge for days | It runs out after an hour
  The sound is crisp and clear | The sound is muffled
  The picture is sharp and bright | The picture is blurry and dim
  Light and easy to carry | Heavy and awkward to carry
  It stays cool and silent | It gets hot and makes a loud noise
  It fits perfectly | It is too tight
  Just the right size | Much too small
  It looks beautiful. | It looks ugly.
  A stylish, modern design | A tired, dated design
  It looks as good as new | It is falling apart
  The colour is lovely | The colour faded
  The food was delicious. | The food was bland.
  Everything was fresh and hot | Everything was stale and cold
  There was plenty to choose from. | There was very little choice.
  A wide selection | A limited selection
  Generous portions | Tiny portions
  Cooked to perfection | Greasy and overcooked
  The drinks were free | You have to pay for the drinks
  They kept everything topped up | They had run out of everything
  The place was spotless. | The place was filthy.
  The toilets were clean | The toilets were dirty and smelled
  Well maintained | In need of repair
  Recently renovated | Old and worn out
  Bright and airy | Dark and stuffy
  Lots of space | Cramped
  The seats were comfortable. | The seats were uncomfortable.
  There were plenty of seats | There was nowhere to sit
  Calm and quiet. | Noisy and crowded.
  We did not hear a thing | We could hear everything
  I slept well | I could not sleep
  Warm and cosy | Freezing cold
  A relaxing atmosphere | A stressful atmosphere
  A wonderful view | No view to speak of
  It is close to everything. | It is far from everything.
  Only a short walk from the station | A long way from the station
  Convenient and easy to reach | Out of the way and hard to find
  Parking was easy | Parking was a nightmare
  I felt safe there | I did not feel safe there
  It had everything we needed | Half of the things were missing
  They gave us a free upgrade | They lost our booking
  The whole process was smooth | The whole process was a mess
  Well organised | Chaotic
  The journey was pleasant | The journey was delayed and then cancelled
  We had a fantastic time. | We had a miserable time.
  We really enjoyed it | We did not enjoy it
  It made our day | It ruined our day
  A nice touch | A real letdown
  The children loved it | The children were bored
  The highlight for me | The only downside
  What I like most is the layout | My one complaint is the layout
  That is a big plus | That is a big drawback
  I was impressed. | I was not impressed.
  A pleasant surprise | A nasty shock
  The course was interesting and useful | The course was dull and pointless
  I learned a lot | I learned nothing
  The teacher makes it easy to follow | The teacher goes too fast
  My manager supports me | My manager does not care
  The pay is fair | We are underpaid and overworked
  The hours are flexible | The hours are too long
  There is enough staff | They need more staff
  Nothing needs to change | Communication should be improved
  I would not change a thing | I wish it had more options
  I trust them | They lied to me
  They are honest and reliable | They are dishonest and unreliable
  It saves me a lot of time | It wastes a lot of my time
  It has helped me a great deal | It has not helped me at all
  I feel much better now | I feel worse than before
  Thank you so much for everything | Thanks for nothing
  A gripping story, beautifully told | A tedious story, badly told
  It was fine | It was mediocre
  Pretty decent | Nothing special
  Good enough for me | Not good enough
  More than adequate | Barely adequate
  A little gem | A bit of a dump
  Second to none | Leaves a lot to be desired
  It is better than the others | The others are better
  It gets better every year | It has gone downhill
  Luckily it all worked out | Unfortunately it went wrong

neutral: |
  I bought it in March.
  We were there for three days.
  I ordered it online
  This was my second visit.
  We arrived at about six
  I went with my wife and son.
  I use it for work.
  It comes in two sizes.
  It is on the second floor
  The office opens at nine.
  I called on Monday
  I have an account with them.
  We travelled by train
  I spoke to someone at the desk.
  It was a present for my daughter
  I read the reviews first.
  They sent me an email.
  The box contains a cable and a manual
  I had an appointment in the morning.
  We had lunch there
  I paid by card.
  It is made of metal
  There is a shop next door.
  How do I change my address?
  What time do you close?
  I would like to know the price.
  Can I add another person?
  I have had it for a month
  We booked through the website.
  I am a student
  The staff
  The price
  Food and drink
  The room
  Delivery
  The software
  No comment.
  I don't know.
  I have not tried it yet.
  We did not use it
  Not applicable
  It depends on what you need.
  It is about average.
  Neither good nor bad
  The same as the others
  The meeting was held on Tuesday.
  The company is based in London.
  The report has ten pages
  Then we went home.
  As I said before

# English words by their tone.
words:
  1.0: >
    amazing amazingly awesome beautiful beautifully best blessing bliss breathtaking brilliant
    brilliantly charming clean comfortable comfy compassionate courteous delicious delight delighted
    delightful divine easy ecstatic enjoy enjoyable enjoyed enjoying enjoys exceeded exceeds
    excellence excellent exceptional exemplary exquisite fab fabulous fantastic fast faultless fave
    favorite favourite flawless flawlessly friendliest friendly gem glad good gorgeous gracious
    grateful great greatest happier happiest happy heaven heavenly helpful highlight hospitable
    ideal ideally immaculate impeccable impressed impressive incredible invaluable kindness kudos
    lifesaver love loved lovely loves loving magical magnificent marvellous marvelous nice nicely
    nicest outstanding paradise perfect perfection perfectly phenomenal pleasant pleasantly pleased
    pleasure praise pristine recommend recommended remarkable satisfied seamless seamlessly
    sensational spectacular splendid spotless spotlessly stellar stunning sublime superb superbly
    terrific thank thankful thanks thankyou thoughtful thrilled unbeatable welcoming wonderful
    wonderfully wow yummy
  0.6: >
    accessible accommodating accurate adequate adorable advantage affordable airy ample appealing
    appreciate appreciated approachable attentive attractive authentic bargain beneficial benefit
    bonus breeze bright calm capable caring central cheerful classy clear clearly comfort
    comfortably competent competitive complimentary considerate convenience convenient conveniently
    cool cosy cozy crisp cute decent dedicated dependable durable eager ease easier easiest easily
    effective efficient efficiently effortless elegant empathetic encouraging engaging entertaining
    exciting fair faster fastest fine finest flexible free fresh freshly fun generous genuine handy
    happily healthy honest improved inexpensive informative innovative inspiring interesting
    intuitive inviting joy kind knowledgeable lightweight liked likes lively lucky luxurious luxury
    memorable modern neat nifty okay organised organized peaceful personable plentiful plenty plus
    polite portable positive powerful practical professional prompt promptly pros punctual quick
    quickly quiet reasonable reasonably reassured reassuring refreshing relaxed relaxing reliable
    relief resolved respectful responsive rewarding robust roomy safe satisfying secure sharp simple
    sleek slick smart smile smiles smiling smooth smoothly snappy solid solved spacious speedy
    stable straightforward sturdy stylish success successful superior supportive sweet swift
    tasteful tastefully tasty thorough tidy tranquil trust trustworthy understanding unique useful
    valuable value versatile vibrant welcome well winner works worth worthwhile
  -0.6: >
    alas anxious awkward bland blurry bored boring bother bothered breaks bug bugs bulky cancelled
    careless chaos chaotic clumsy clunky cockroaches cold complain complained complaint complaints
    complicated concern concerns confused confusing cons costly crack cracked cramped crowded
    cumbersome damage damaged damp dangerous dated dead defect delay delayed delays denied
    depressing dies difficult difficulty dingy disadvantage disconnects disorganised disorganized
    disturbed downfall downhill downside drab drains drawback drawbacks dreary dull dusty
    embarrassing error errors excessive excuses expensive fault faults flaw flawed flaws flimsy
    forced forever forgot freeze freezes freezing froze glitch glitches greasy gripe hassle hurt
    hurts ignore impatient impersonal impossible inaccurate inadequate inattentive incomplete
    inconsistent inconvenience inconvenient incorrect indifferent inefficient inferior insufficient
    irritated irritating issue issues lack lacked lacking lacks lag laggy lags late lazy leak leaked
    leaking leaks letdown limited loses lost loud lukewarm meager meagre mediocre mess messy missed
    missing mistake mistakes mold moldy mould mouldy musty negative negatives neglected noise odor
    odour outdated overcharged overcooked overcrowded overheating overheats overrated pain painful
    painfully peeling pity pricey problem problems refund refuses repair rough rundown rushed sad
    sadly scary scratched shabby shocked sick sloppy slower slowly sluggish smell smelled smells
    smelly smelt soggy sorry stained stains stale stolen stopped stress stressful struggle struggled
    stuck stuffy subpar surly tacky tasteless tedious tiny tired too torn tricky trouble unavailable
    unclean unclear underpaid understaffed underwhelming unfair unfortunate unimpressed uninterested
    unnecessary unstable untidy unwelcoming waited warning weak weird wish worn worried worry wrong
  -1.0: >
    abusive abysmal angry annoyance annoyed annoying appalled appalling arrogant atrocious avoid
    awful awfully bad badly beware broke broken buggy cheated condescending crap crappy crash
    crashed crashes crashing defective deplorable died dirty disappoint disappointed disappointing
    disappointment disappoints disaster disgrace disgraceful disgusted disgusting dishonest dislike
    disliked dismal dismissive disrespectful dissatisfied dreadful dump fail failed failing fails
    failure faulty filth filthy fraud frustrated frustrating frustration furious garbage gross
    grubby hate hated hates horrendous horrible horribly horrid horrific ignored incompetent
    inedible inexcusable infuriating insulting joke junk lied lousy miserable misleading nasty
    nightmare noisy outrageous overpriced pathetic pointless poor poorly refused regret ridiculous
    ripoff rubbish rude rudely rudeness ruined scam shame shameful shocking shoddy slow stinks
    stupid suck sucked sucks terrible terribly ugly unacceptable unbearable uncaring uncomfortable
    unfortunately unfriendly unhappy unhelpful unpleasant unprofessional unreliable unresponsive
    unsafe unusable upset useless waste wasted worse worst worthless
