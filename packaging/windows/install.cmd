@echo off
rem Makes this folder's program open .playground and .lesson files, for this user only.
set classes=HKCU\Software\Classes
reg add %classes%\.playground /ve /d NetworkPlayground /f
reg add %classes%\.lesson /ve /d NetworkPlayground /f
reg add %classes%\NetworkPlayground /ve /d "Network Playground file" /f
reg add %classes%\NetworkPlayground\DefaultIcon /ve /d "%~dp0playground.exe,0" /f
reg add %classes%\NetworkPlayground\shell\open\command /ve /d "\"%~dp0playground.exe\" \"%%1\"" /f
