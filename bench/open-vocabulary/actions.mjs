// Model-written rules for verbs, in the notation of patterns.mjs. Narrow senses come before wide ones.

const WORN = '(DET )?(pair of |tennis |dress )?(shoes|clothes|shirt|jacket|towel)';
const FURNITURE = '(DET )?(cabinets?|cupboard|closet|pantry|refrigerator|fridge|oven)';

const OPENING_AND_CLOSING = [
  ['DET [open]'],
  ['[open~ it up]', 'pull it open', 'tug it open'],
  ['[open~] it'],
  ['door [open~]', 'swing open', 'come ajar'],
  ['[open~( up)?] (DET )?laptop', 'unfold', 'raise the lid of'],
  ['[open~( up)?] (DET )?bag', 'unfasten', 'undo', 'pull open'],
  ['[open~( up)?] DET box of', 'unseal', 'pop open'],
  ['[open~( up)?] (DET )?box', 'unseal', 'pop open', 'pry open', 'lift the lid of'],
  ['[open~( up)?] (DET )?window', 'unlatch', 'crack open', 'ease open'],
  [`[open~( up)?] ${FURNITURE}`, 'pull open', 'tug open', 'swing open', 'unlatch'],
  ['[open~( up)?] (DET )?doors?', 'unlatch', 'swing open', 'ease open'],
  ['[close~] DET (window )?(curtains|blind)', 'draw'],
  ['[close~] DET (top of the )?box', 'seal', 'seal up', 'fasten'],
  ['[close~] (?=DET (book|laptop))OBJECT[]', 'fold | shut', 'snap | shut'],
  ['[close~] OBJECT[]', 'latch', 'swing | shut', 'push | shut', 'ease | shut'],
];

const PUTTING = [
  [`[put~ on] ${WORN}`, 'don', 'slip on', 'pull on'],
  [`[put~] ${WORN} [on]$`, 'don', 'slip | on', 'pull | on'],
  ['[put~ away]', 'stow', 'stash', 'pack away'],
  ['[put~] OBJECT [away]', 'stow', 'stash', 'tuck | away'],
  ['[put~] OBJECT [down] on', 'deposit', 'place', 'plunk | down'],
  ['[put~]( OBJECT( back)?)? down', 'plunk', 'plop', 'plonk'],
  ['[put~] OBJECT around', 'drape', 'loop', 'sling'],
  ['[put~] OBJECT up against', 'lean'],
  ['[put~] DET picture [up]', 'mount'],
  ['[put~] DET lightbulb', 'insert', 'install'],
  ['[put~] OBJECT (in|into|inside)', 'deposit', 'stash', 'tuck', 'stick'],
  ['[put~]', 'deposit', 'place', 'position', 'plunk'],
  ['[throw~]', 'toss', 'fling', 'hurl', 'chuck'],
];

const TAKING = [
  ['[take~] (a (timed )?picture(?! out)|pictures)', 'snap', 'shoot', 'capture'],
  ['[take~] (the picture|a bite|a drink)'],
  ['take~ a [bite]', 'mouthful', 'nibble'],
  ['take~ a [drink]', 'swig', 'gulp', 'swallow'],
  ['[take~] some medicine', 'swallow', 'ingest'],
  [`[take~ off] ${WORN}`, 'shed', 'slip off', 'pull off'],
  [`[take~] ${WORN} [off]$`, 'shed', 'slip | off', 'pull | off'],
  ['[take~ out]', 'pull out', 'fish out', 'extract', 'produce'],
  ['[take~] OBJECT out', 'pull', 'fish', 'draw'],
  ['[take~] DET \\w+ (to the|somewhere)', 'transport', 'haul'],
  ['[take~] OBJECT off', 'lift', 'pluck'],
  ['[take~]', 'get ahold of', 'retrieve', 'collect', 'snag'],
  ['[grab~]', 'snag', 'seize', 'snatch'],
  ['[pick~ up]', 'lift', 'scoop up'],
  ['[hold~] DET phone in between', 'cradle'],
  ['[hold~]', 'clutch', 'grip', 'clasp'],
  ['[carry~]', 'tote', 'haul'],
  ['[snuggle~]', 'cuddle'],
];

const EATING_AND_DRINKING = [
  ['something to [eat]', 'munch on', 'nibble on'],
  ['[eat~] on', 'enjoy a meal'],
  ['[eat~] LINK', 'munch', 'nibble'],
  ['[eat~]$', 'munch', 'munch away', 'chow down'],
  ['[eat~]', 'consume', 'devour', 'munch on', 'nibble on'],
  ['[drinking] glass'],
  ['cup to [drink]', 'swig from'],
  ['[drink~]', 'swig', 'gulp', 'imbibe', 'slurp'],
  ['[pour~] DET (cup|glass)', 'dispense', 'serve'],
  ['[pour~]', 'decant', 'dispense', 'tip'],
  ['[cook~]', 'prepare a meal', 'whip up a meal'],
];

const MOVING = [
  ['at [running] back'],
  ['[run~]( again| around| with|$)', 'jog', 'sprint'],
  ['[run~]', 'dash', 'jog', 'sprint', 'race', 'scurry'],
  ['[walk~]', 'stroll', 'amble', 'saunter'],
  ['[leave~] the', 'vacate'],
  ['[climb~]', 'clamber'],
  ['[sit~] down', 'settle', 'plop', 'plunk'],
  ['[sitting|seated]', 'perched', 'settled'],
  ['[sit~]', 'perch', 'settle', 'plop down'],
  ['[(stand~|get~) up]', 'get to their feet', 'rise to their feet', 'straighten up'],
  ['[stand~] on', 'balance'],
  ['[(lie~|lay~)] (down|back)', 'flop', 'sink'],
  ['[lying|laying] (in|on)', 'sprawled', 'stretched out'],
  ['[awaken~]', 'wake up', 'wake', 'stir awake', 'come awake'],
];

const DRESSING = [
  ['[(get~ )?undress~]', 'disrobe', 'strip', 'strip down', 'shed their garments'],
  ['[dress] shirt'],
  ['[dress~( up)? in] (pajamas|a jacket)', 'don', 'slip into'],
  ['[get~ dressed|dress~( themselves)?]', 'don their garments', 'pull on an outfit', 'get clothed'],
  ['[fix~] their hair', 'groom', 'style', 'arrange', 'neaten'],
];

const HOUSEWORK = [
  ['[fix~] DET light', 'repair', 'mend'],
  ['[fix~] .*papers', 'straighten', 'rearrange'],
  ['[tidy~( up)?]', 'neaten', 'straighten up'],
  ['[wash~] (DET )?clothes', 'launder'],
  ['[washer] their', 'scrubs'],
  ['[wash~]', 'scrub', 'rinse', 'clean'],
  ['[vacuuming]', 'hoovering'],
  ['[turn~ on] DET light', 'activate', 'power on', 'toggle on'],
  ['[turn~] DET light [on]', 'activate', 'power | on', 'toggle | on'],
  ['[turn~ off] DET light', 'extinguish', 'deactivate', 'power off'],
  ['[turn~] DET light [off]', 'extinguish', 'deactivate', 'power | off'],
  ['light(bulb)?( is)? [turn~ on|light~ up]', 'illuminate'],
  ['[turn~] the handle', 'twist'],
];

const LOOKING_AND_REACTING = [
  ['[look~] (at|out|in|into)', 'gaze', 'peer', 'stare'],
  ['[watch~] (television|tv)', 'stare at the', 'gaze at the'],
  ['[watch~] something', 'stare at', 'gaze at'],
  ['[watch~]', 'observe'],
  ['[read~]', 'peruse', 'browse', 'pore over'],
  ['[play~] with', 'fiddle', 'toy', 'tinker'],
  ['[play~] on', 'mess around'],
  ['[work~] on', 'labor', 'toil'],
  ['[talk~]', 'chat', 'speak', 'converse'],
  ['[laugh~] so hard', 'cackle'],
  ['[laugh~]', 'chuckle', 'giggle', 'chortle'],
  ['[smile~]', 'grin', 'beam'],
  // "Sneeze" has no everyday synonym.
  ['[sneezing] (twice|several|constantly|furiously)'],
  ['by [sneezing]', 'a sneeze'],
  ['(start~|begin~) [sneezing]', 'having a sneezing fit', 'letting out sneezes'],
  ['[sneezing]', 'letting out a sneeze', 'releasing a sneeze'],
];

export const ACTIONS = [
  ...OPENING_AND_CLOSING,
  ...PUTTING,
  ...TAKING,
  ...EATING_AND_DRINKING,
  ...MOVING,
  ...DRESSING,
  ...HOUSEWORK,
  ...LOOKING_AND_REACTING,
];
