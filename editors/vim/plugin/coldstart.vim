" coldstart's find and gs, into the quickfix list. For Vim 8.2 and Neovim 0.7 or later.

if exists('g:loaded_coldstart')
  finish
endif
let g:loaded_coldstart = 1

command! -bang -nargs=* ColdstartFind call coldstart#find(<q-args>, <bang>0)
command! -bang -nargs=? -complete=custom,coldstart#views ColdstartGs call coldstart#gs(<q-args>, <bang>0)
command! -bang ColdstartCallers call coldstart#callers(<bang>0)
