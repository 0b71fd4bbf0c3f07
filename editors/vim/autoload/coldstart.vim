" Runs coldstart, and turns its vimgrep lines into the quickfix list.

function! coldstart#find(text, stay) abort
  let [l:flags, l:query] = [[], trim(a:text)]
  while l:query =~# '^--\S*'
    let l:flag = matchstr(l:query, '^\S\+')
    let l:query = trim(l:query[len(l:flag):])
    if l:flag ==# '--'
      break
    endif
    call add(l:flags, l:flag)
  endwhile
  let l:query = empty(l:query) ? expand('<cword>') : l:query
  call s:list(['find'] + l:flags, l:query, a:stay)
endfunction

function! coldstart#gs(view, stay) abort
  call s:about_this_file(empty(a:view) ? 'full' : a:view, '', a:stay)
endfunction

function! coldstart#callers(stay) abort
  call s:about_this_file('callers', ':' . line('.'), a:stay)
endfunction

function! coldstart#views(...) abort
  return "full\nsymbols\nimports\nimporters\ncallers"
endfunction

function! s:about_this_file(view, suffix, stay) abort
  if !filereadable(expand('%:p'))
    return s:say('ErrorMsg', 'coldstart: this buffer has no saved file')
  endif
  let l:is_modified = &modified
  call s:list(['gs', '--view', a:view], expand('%:p') . a:suffix, a:stay)
  if l:is_modified
    call s:say('WarningMsg', 'coldstart: the lines are those of the saved file')
  endif
endfunction

function! s:list(words, operand, stay) abort
  let l:program = get(g:, 'coldstart_command', 'coldstart')
  if !executable(l:program)
    return s:say('ErrorMsg', 'coldstart: ' . l:program . ' is not on PATH; set g:coldstart_command to its full path')
  endif
  let l:command = [l:program] + a:words + s:root() + ['--format', 'vimgrep', '--', a:operand]
  let l:output = systemlist(has('nvim') ? l:command : join(map(l:command, 'shellescape(v:val)')))
  if v:shell_error
    return s:say('ErrorMsg', join(l:output, "\n"))
  endif
  let [l:items, l:remarks] = [[], []]
  for l:line in l:output
    let l:parts = matchlist(l:line, '^\(.\{-1,}\):\(\d\+\):\(\d\+\):\(.*\)')
    if empty(l:parts)
      call add(l:remarks, l:line)
    else
      call add(l:items, {'filename': l:parts[1], 'lnum': l:parts[2], 'col': l:parts[3], 'text': l:parts[4]})
    endif
  endfor
  call setqflist([], ' ', {'title': join(['coldstart'] + a:words + [a:operand]), 'items': l:items})
  if empty(l:items)
    call add(l:remarks, 'coldstart: nothing found')
  elseif !a:stay
    botright copen
  endif
  call s:say('WarningMsg', join(l:remarks, "\n"))
endfunction

" The current file's repository, which need not hold the working directory.
function! s:root() abort
  let l:folder = empty(&buftype) ? resolve(expand('%:p:h')) : getcwd()
  while !filereadable(l:folder . '/.git') && !filereadable(l:folder . '/.git/HEAD')
    if l:folder ==# fnamemodify(l:folder, ':h')
      return []
    endif
    let l:folder = fnamemodify(l:folder, ':h')
  endwhile
  return l:folder ==# resolve(expand('~')) || l:folder ==# '/' ? [] : ['--root', l:folder]
endfunction

function! s:say(colour, text) abort
  execute 'echohl' a:colour
  for l:line in split(a:text, "\n")
    echomsg l:line
  endfor
  echohl None
endfunction
