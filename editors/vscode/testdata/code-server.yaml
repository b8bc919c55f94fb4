auth: none
