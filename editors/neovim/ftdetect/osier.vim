autocmd BufNewFile,BufRead *.osr setfiletype osier
