Eight nines are seventy two
++++++++[>+++++++++<-]>.
Thirty three more
<+++[>+++++++++++<-]>.
And the end of the line
>++++++++++.
