if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'osier'

syntax keyword osierKeyword as assert break comptime const continue dyn else enum extern fn for if
syntax keyword osierKeyword impl in is let loop match move mut pub ref return static struct trait
syntax keyword osierKeyword type unsafe use where while
syntax keyword osierBoolean false true
syntax match osierKeyword /\v\.@1<!<(async|await|ensures|from|requires|test|uses)>\ze\s+[*!]?[[:alnum:]_("{]/
syntax keyword osierType i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 int bool char str
syntax match osierType /\<\u\w*/
syntax match osierAttribute /@\w\+/
syntax match osierNumber /\v<\d\w*(\.\d\w*)?/
syntax match osierCharacter /\vb?'([^'\\]|\\.[^']*)'/

syntax match osierEscape /\v\\(u\{\x+\}|x\x\x|.)/ contained
syntax region osierString start=/b\?"/ end=/"/ contains=osierEscape
syntax region osierString start=/\<r\z(#*\)"/ end=/"\z1/
syntax region osierString start=/\<f"/ end=/"/ contains=osierEscape,osierBraces,osierHole
syntax region osierHole matchgroup=Special start=/{/ end=/}/ contained contains=@osierCode,osierHole
syntax match osierBraces /{{\|}}/ contained
syntax cluster osierCode contains=osierKeyword,osierBoolean,osierType,osierAttribute,osierNumber,osierCharacter,osierString

syntax match osierComment "//.*\|\%^#!.*" contains=@Spell
syntax region osierBlockComment start="/\*" end="\*/" contains=osierBlockComment,@Spell
syntax sync fromstart

highlight default link osierKeyword Keyword
highlight default link osierBoolean Boolean
highlight default link osierType Type
highlight default link osierAttribute PreProc
highlight default link osierNumber Number
highlight default link osierCharacter Character
highlight default link osierString String
highlight default link osierEscape SpecialChar
highlight default link osierBraces SpecialChar
highlight default link osierComment Comment
highlight default link osierBlockComment Comment
